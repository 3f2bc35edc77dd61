import { cached } from '../../json/cached.js';
import { canonicalJson } from '../../json/canonical.js';
import { append } from '../../json/lists.js';
import { listSome } from '../../messages/list-some.js';
import { numberedNames } from '../../ndjson/golden/placeholders.js';
import { type Cassette, type Entry, readCassette, type StoredReply, type StoredRequest } from './file.js';
import { type Group, Lookup } from './lookup.js';
import type { Match, Patterns } from './patterns.js';
import { comparedParts, type Received } from './request.js';
import { restoreReply, SERVER } from './stored-reply.js';

/** Answers requests from a cassette. */
export class Player {
  readonly #cassette: Cassette;
  readonly #lookup: Lookup;
  readonly #turns = new Map<Group, Turns>();
  readonly #played = new Set<Entry>();

  constructor(
    private readonly file: string,
    private readonly patterns: Patterns,
  ) {
    this.#cassette = readCassette(file);
    this.#lookup = new Lookup(this.#cassette.entries, patterns.mayReorder);
  }

  /** Requests that differ only in IDs get their own replies if the IDs are the recorded ones, and else take turns. */
  play(received: Received, url: string): { reply: StoredReply } | { miss: string } {
    const { format } = this.#cassette;
    const request = comparedParts(received, format);
    const ruled = this.patterns.applyRules(request);
    const offers = this.#lookup.candidates(ruled).flatMap((group) => this.#offer(group, ruled) ?? []);
    if (offers.length === 0) return { miss: this.#explain(request, ruled, received) };
    const isPlayed = ({ entry }: Offer): number => +this.#played.has(entry);
    const { entry, match } = offers.reduce((a, b) =>
      (a.openCount - b.openCount || isPlayed(a) - isPlayed(b)) <= 0 ? a : b,
    );
    this.#played.add(entry);
    const reply = restoreReply(entry, match.originals.set(SERVER, url));
    if (format === 1 || reply.body === undefined || reply.body instanceof Uint8Array) return { reply };
    // As bytes, it gets no content type that the upstream did not send.
    return {
      reply: {
        ...reply,
        body: Buffer.from(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body)),
      },
    };
  }

  #offer(group: Group, ruled: unknown): Offer | undefined {
    const turns = cached(this.#turns, group, () => turnsOf(group));
    const match = this.patterns.match(group.pattern, ruled, turns.names, turns.wanted);
    if (!match) return undefined;
    const queue = turns.byIds.get(match.ids) ?? turns.all;
    while (queue.length > 1 && this.#played.has(queue.at(-1)!)) queue.pop();
    return { entry: queue.at(-1)!, match, openCount: turns.openCount };
  }

  #explain(request: StoredRequest, ruled: unknown, { call }: Received): string {
    const { method, path } = this.patterns.mask(request, call.headers);
    const title = `No recording for ${method} ${path} in ${this.file}.`;
    const advice =
      "If the change is meant, record the cassette again with mode: 'record'. If a value differs in every run, give it one of the `rules` first.";
    const [nearest] = this.#lookup
      .nearest(ruled)
      .slice(0, 5)
      .map(({ pattern, entries }) => ({
        entry: entries.find((entry) => !this.#played.has(entry)) ?? entries[0]!,
        changes: this.patterns.differences(pattern, request, call.headers),
      }))
      .sort(
        (a, b) =>
          a.changes.length - b.changes.length || +this.#played.has(a.entry) - +this.#played.has(b.entry),
      );
    if (!nearest) return `${title} It has no entries.\n\n${advice}`;
    const lines = listSome(nearest.changes).map((line) => `  ${line}`);
    const number = this.#cassette.entries.indexOf(nearest.entry) + 1;
    return `${title}\nIt differs from the nearest one, entry ${number}, in this:\n\n${lines.join('\n')}\n\n${advice}`;
  }
}

interface Offer {
  entry: Entry;
  match: Match;
  openCount: number;
}

/** The entries of a group that are still to play, with the next one last. */
interface Turns {
  all: Entry[];
  byIds: Map<string | undefined, Entry[]>;
  /** The placeholders that their replies need. */
  wanted: Set<string>;
  /** The request's numbered placeholders, such as `UUID_1`, in the order of their first appearance. */
  names: string[];
  /** About how many placeholders it has. Of two patterns that match, the one with fewer is meant. */
  openCount: number;
}

function turnsOf({ pattern, entries }: Group): Turns {
  const text = canonicalJson(pattern);
  const all = entries.toReversed();
  const byIds = new Map<string | undefined, Entry[]>();
  for (const entry of all) if (entry.ids) append(byIds, entry.ids, entry);
  return {
    all,
    byIds,
    names: [...new Set(numberedNames(text))],
    openCount: text.split(/<[A-Z]/).length,
    wanted: new Set(entries.flatMap(({ restore = [] }) => restore)),
  };
}
