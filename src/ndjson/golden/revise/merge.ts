import { objectOf, withoutDuplicateMark } from '../../../json/exact.js';
import type { Path } from '../../../json/selector.js';
import { isObject, type JsonObject } from '../../../json/value.js';
import { align, byEnds, byPosition, byScore, type Pair } from '../../diff/align.js';
import { type Draft, holesOf, type Leaf, type ListDraft, type MapDraft, type Part } from '../accept/draft.js';
import type { Matcher } from '../match/matcher.js';
import { unwrap } from '../match/ruled.js';
import { pairGreedily } from '../match/search.js';
import { isNumbered, isTemplate, parseTemplate } from '../placeholders.js';
import { type Speller } from './speller.js';

/** A value of a golden that does not match. A side that lacks the value has `undefined`. */
export interface Mismatch {
  /** Where it is in the golden's line. */
  from: Path;
  /** Where it is in the event. A key that the golden lacks is a draft. */
  path: (Path[number] | Leaf)[];
  expected: unknown;
  seen: Draft | undefined;
}

/** Gives the revised value. It is called last, when it is known what the golden's own IDs stand for. */
export type Revision = (speller: Speller) => unknown;

/** Keeps every part of a golden's line that still matches in each run, and takes the rest from the draft. */
export class Merger {
  #mismatches: Mismatch[] = [];

  /** One matcher for each run. With `removesSecrets`, a secret that the golden spells out is a mismatch too. */
  constructor(
    readonly matchers: Matcher[],
    readonly removesSecrets: boolean,
  ) {}

  merge(pattern: unknown, draft: Draft): { mismatches: Mismatch[]; revision: Revision } {
    this.#mismatches = [];
    const revision = this.#value(pattern, draft, { from: [], path: [], key: '' });
    return { mismatches: this.#mismatches, revision };
  }

  #value(pattern: unknown, draft: Draft, place: Place): Revision {
    if (this.#keeps(pattern, draft, place.key)) return () => pattern;
    if (isObject(pattern) && 'members' in draft) return this.#object(pattern, draft, place);
    if (Array.isArray(pattern) && 'items' in draft) return this.#array(pattern, draft, place);
    const seen = typeof pattern === 'string' && 'parts' in draft ? this.#withEditsOf(pattern, draft) : draft;
    this.#note(place, pattern, seen);
    return (speller) => speller.write(seen);
  }

  #keeps(pattern: unknown, draft: Draft, key: string): boolean {
    if (this.removesSecrets && mayShowSecret(pattern, draft)) return false;
    const from = (run: number): boolean => {
      const matcher = this.matchers[run];
      return (
        !matcher || matcher.attempt(() => matcher.matchNow(pattern, draft.values[run], key) && from(run + 1))
      );
    };
    return from(0);
  }

  #object(pattern: JsonObject, { members }: MapDraft, place: Place): Revision {
    const keyOf = ([key]: MapDraft['members'][number]): string => unwrap(key.values[0]) as string;
    const partners = new Map<MapDraft['members'][number], string>();
    for (const member of members) {
      const key = keyOf(member);
      if (!isTemplate(key) && Object.hasOwn(pattern, key) && this.#keeps(key, member[0], ''))
        partners.set(member, key);
    }
    // Keys with placeholders pair first where their values match too, and then by themselves.
    for (const hasValue of [true, false]) {
      const taken = new Set(partners.values());
      const open = Object.keys(pattern).filter((key) => isTemplate(key) && !taken.has(key));
      const left = members.filter((member) => !partners.has(member));
      const patterns = open.map((key) => [withoutDuplicateMark(key), hasValue && pattern[key]]);
      const values = left.map((member) => [
        withoutDuplicateMark(keyOf(member)),
        hasValue && member[1].values[0],
      ]);
      this.#pair(patterns, values).forEach((value, at) => {
        const member = left[value];
        if (member && this.#keeps(withoutDuplicateMark(open[at]!), member[0], ''))
          partners.set(member, open[at]!);
      });
    }
    const taken = new Set(partners.values());
    for (const key of Object.keys(pattern))
      if (!taken.has(key)) this.#note(inside(place, key, key), pattern[key], undefined);
    const revisions = members.map((member): [string | Leaf, Revision] => {
      const [key, [name, value]] = [partners.get(member), member];
      if (key !== undefined) return [key, this.#value(pattern[key], value, inside(place, key, key))];
      this.#note(inside(place, '', name), undefined, value);
      return [name, (speller) => speller.write(value)];
    });
    return (speller) =>
      objectOf(
        revisions.map(([key, value]) => [
          typeof key === 'string' ? key : speller.writeKey(key),
          value(speller),
        ]),
      );
  }

  #array(patterns: unknown[], draft: ListDraft, place: Place): Revision {
    const items = draft.isUnordered ? this.#inOrderOf(patterns, draft.items) : draft.items;
    const fits = (at: number, item: number): boolean =>
      this.matchers[0]!.fits(patterns[at], items[item]!.values[0], place.key);
    const ends: Pair = [patterns.length, items.length];
    const ways =
      ends[0] === ends[1] ? [byPosition] : [byEnds(fits), byScore((a, b) => +fits(a, b)), byPosition];
    const revisions: Revision[] = [];
    let [at, item] = [0, 0];
    for (const [nextAt, nextItem] of [...align(...ends, ways), ends]) {
      for (; at < nextAt; at++) this.#note(inside(place, at, at), patterns[at], undefined);
      for (; item < nextItem; item++) {
        const added = items[item]!;
        this.#note(inside(place, at, item), undefined, added);
        revisions.push((speller) => speller.write(added));
      }
      if (at < ends[0]) revisions.push(this.#value(patterns[at], items[item]!, inside(place, at++, item++)));
    }
    return (speller) => revisions.map((revision) => revision(speller));
  }

  /** Each item goes where the golden has it. One that it does not have fills a gap, or else goes last. */
  #inOrderOf(patterns: unknown[], items: Draft[]): Draft[] {
    const chosen = this.#pair(
      patterns,
      items.map(({ values }) => values[0]),
    );
    const taken = new Set(chosen);
    const left = items.filter((_, at) => !taken.has(at)).reverse();
    return [...chosen.flatMap((at) => items[at] ?? left.pop() ?? []), ...left.reverse()];
  }

  #pair(patterns: unknown[], values: unknown[]): number[] {
    const matcher = this.matchers[0]!;
    let chosen: number[] = [];
    matcher.attempt(() => ((chosen = pairGreedily([{ patterns, values }], matcher)[0]!), false));
    return chosen;
  }

  /** Of a text that changed, a placeholder is kept if the word before it is still there and it still matches. */
  #withEditsOf(pattern: string, leaf: Leaf): Leaf {
    const matcher = this.matchers[0]!;
    const template = parseTemplate(pattern);
    let parts = leaf.parts ?? [];
    template.forEach((placeholder, at) => {
      const [before, after] = [template[at - 1], template[at + 1] ?? ' '];
      if (
        typeof placeholder === 'string' ||
        isNumbered(placeholder) ||
        typeof before !== 'string' ||
        typeof after !== 'string'
      )
        return;
      const anchor = /\w+\W*$/.exec(before.slice(-100))?.[0];
      const found = parts.findIndex((part) => typeof part === 'string' && anchor && part.includes(anchor));
      if (found === -1 || !anchor) return;
      const text = parts[found] as string;
      const start = text.indexOf(anchor) + anchor.length;
      const word = text.slice(start).split(/\s/, 1)[0]!.split(after[0]!, 1)[0]!;
      if (word === '' || !matcher.kinds.acceptsInText(placeholder, word)) return;
      const hole = { ...placeholder, texts: leaf.values.map(() => word), isHidden: true };
      const pieces: Part[] = [text.slice(0, start), hole, text.slice(start + word.length)];
      parts = parts.toSpliced(found, 1, ...pieces.filter((piece) => piece !== ''));
    });
    return leaf.parts ? { ...leaf, parts } : leaf;
  }

  #note({ from, path }: Place, expected: unknown, seen: Draft | undefined): void {
    this.#mismatches.push({ from, path, expected, seen });
  }
}

interface Place extends Pick<Mismatch, 'from' | 'path'> {
  /** The nearest key on the way. */
  key: string;
}

function inside(
  { from, path, key }: Place,
  inGolden: Path[number],
  inEvent: Mismatch['path'][number],
): Place {
  return {
    from: [...from, inGolden],
    path: [...path, inEvent],
    key: typeof inGolden === 'string' ? inGolden : key,
  };
}

/** An object or array that holds a secret has to be looked at value by value. */
function mayShowSecret(pattern: unknown, draft: Draft): boolean {
  const secrets = holesOf(draft).filter(({ kind }) => kind === 'SECRET');
  if (typeof pattern !== 'string') return secrets.length > 0;
  const literal = pattern.replace(/<[A-Z][A-Z\d_]*(?::[\w,.+-]+)?>/g, '\0');
  return secrets.some(({ texts }) => literal.includes(texts[0]!));
}
