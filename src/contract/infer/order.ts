import { isDeepStrictEqual } from 'node:util';
import { cached } from '../../json/cached.js';
import { wordsOf } from '../../json/words.js';
import type { Listener, Occurrence } from '../check/occurrence.js';
import { watchOrder } from '../check/order/watch.js';
import type { Watcher } from '../check/order/watcher.js';
import type { Contract, OrderRule } from '../document/document.js';
import { visitLeaves } from './discriminator.js';
import type { StabilityTest } from './words.js';

/** Guesses rules from the first events, and keeps those that the checker finds to hold in every stream. */
export class OrderSurvey {
  readonly #guesses: Set<OrderRule>;
  readonly #outlines: Outline[] = [];
  #watchers: Watcher[] = [];
  #listeners = new Map<string, Listener[]>();

  constructor(sample: Occurrence[][], isStable: StabilityTest) {
    const guesses = [...guessPairs(sample), ...guessConstants(sample)];
    this.#guesses = new Set(guesses.filter(({ same, constant }) => isStable((same ?? constant) as string)));
  }

  startStream(first: Occurrence): void {
    this.#endStream();
    this.#outlines.push({ first, last: first, counts: new Map() });
    this.#listeners = new Map();
    this.#watchers = [...this.#guesses].flatMap((rule) =>
      watchOrder(
        { events: {}, order: [rule] } as Contract,
        () => '',
        () => this.#guesses.delete(rule),
      ),
    );
  }

  add(occurrence: Occurrence): void {
    const { name } = occurrence;
    const outline = this.#outlines.at(-1)!;
    outline.last = occurrence;
    outline.counts.set(name, (outline.counts.get(name) ?? 0) + 1);
    const listeners = cached(this.#listeners, name, () =>
      this.#watchers.flatMap((watcher) => watcher.listenTo(name) ?? []),
    );
    for (const listener of listeners) listener(occurrence);
  }

  finish(): OrderRule[] {
    this.#endStream();
    const rules = [...this.#edge('first', opening), ...this.#edge('last', closing), ...this.#guesses];
    // In a rule, a name with `*` would be a glob.
    return rules.filter((rule) => ![rule.event, rule.after, rule.followedBy].join().includes('*'));
  }

  #endStream(): void {
    const outline = this.#outlines.at(-1);
    if (outline) for (const watcher of this.#watchers) watcher.end?.(outline.last);
  }

  /** Every stream has a first and a last event. It is a rule if several agree, or if the name says so. */
  #edge(edge: 'first' | 'last', suggestive: RegExp): OrderRule[] {
    const outlines = this.#outlines;
    const event = outlines[0]![edge].name;
    if (!outlines.every((outline) => outline[edge].name === event && outline.counts.size > 1)) return [];
    // A log level is no stage of a run.
    if (/^(?:\d+|trace|debug|info|warn(?:ing)?|log)$/i.test(event)) return [];
    const isOnce = outlines.every(({ counts }) => counts.get(event) === 1);
    const evidence = [isOnce, outlines.length > 1, suggestive.test(wordsOf(event))].filter(Boolean).length;
    return evidence < 2 ? [] : [{ event, ...(isOnce && { count: 1 }), [edge]: true }];
  }
}

interface Outline {
  first: Occurrence;
  last: Occurrence;
  counts: Map<string, number>;
}

const opening =
  /\b(?:start(?:ed|ing)?|begin|init|intro|hello|version|header|open(?:ed)?|planned|queued|request(?:ed)?|use|call|run)$/;
const closing =
  /\b(?:end(?:ed)?|completed?|finish(?:ed)?|done|result|response|summary|exit(?:ed)?|stop(?:ped)?|closed?|applied|outro|bye)\b/;
const pairingKey = /\b(?:id|path|file|name|test|key|code|addr)$/;
const runKey = /\b(?:session|run|thread|trace|conversation|invocation) id$/;
const maxPairs = 50;

/** Guesses `after` rules from values that always appear first in another event, such as a call's ID in its result. */
function guessPairs(sample: Occurrence[][]): OrderRule[] {
  const links = new Map<
    string,
    { event: string; same: string; origins: Set<string>; values: Set<unknown> }
  >();
  const brought = new Map<string, Set<unknown>>();
  const pairingKeys = new Map<string, boolean>();
  for (const stream of sample) {
    const origins = new Map<string, string>();
    for (const { name, event } of stream) {
      visitLeaves(event, 2, (path, key, value) => {
        if (!cached(pairingKeys, key, () => pairingKey.test(wordsOf(key)) && !runKey.test(wordsOf(key))))
          return;
        const [id, place] = [`${path}\n${value}`, `${name}\n${path}`];
        if (!origins.has(id)) {
          origins.set(id, name);
          brought.set(place, (brought.get(place) ?? new Set()).add(value));
        }
        const link = links.get(place) ?? { event: name, same: path, origins: new Set(), values: new Set() };
        links.set(place, link);
        link.origins.add(origins.get(id)!);
        link.values.add(value);
      });
    }
  }

  const rules = new Map<string, OrderRule[]>();
  for (const { event, same, origins, values } of [...links.values()].sort(
    (a, b) => b.values.size - a.values.size,
  )) {
    const [after] = [...origins] as [string];
    if (origins.size > 1 || after === event || rules.has(event)) continue;
    const isPair = opening.test(wordsOf(after)) && closing.test(wordsOf(event));
    if (values.size < (isPair ? 1 : opening.test(wordsOf(after)) ? 2 : 10)) continue;
    const isAlwaysClosed =
      isPair && values.size >= 3 && isDeepStrictEqual(brought.get(`${after}\n${same}`), values);
    rules.set(event, [
      { event, after, same },
      ...(isAlwaysClosed ? [{ event: after, followedBy: event, same }] : []),
    ]);
  }
  return [...rules.values()].slice(0, maxPairs).flat();
}

function guessConstants(sample: Occurrence[][]): OrderRule[] {
  const counts = new Map<string, number>();
  for (const { event } of sample.flat())
    visitLeaves(event, 0, (path) => counts.set(path, (counts.get(path) ?? 0) + 1));
  return [...counts]
    .filter(([path, count]) => count > sample.length && runKey.test(wordsOf(path)))
    .map(([constant]) => ({ constant }));
}
