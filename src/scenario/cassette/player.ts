import { append } from '../../json/lists.js';
import { diffEvents } from '../../ndjson/diff/diff.js';
import type { HttpCall } from '../call-log.js';
import type { HttpReply } from '../replies.js';
import { type Entry, readCassette, type StableRequest } from './file.js';
import { keyOf, SERVER, type Stabilizer } from './stable-request.js';
import { restoreReply } from './stored-reply.js';

/** Answers requests from a cassette. */
export class Player {
  readonly #entries: Entry[];
  /** Each entry is queued under its request's key, and also under that key plus the digest of its IDs. */
  readonly #queues = new Map<string, Entry[]>();
  readonly #played = new Set<Entry>();

  constructor(
    private readonly file: string,
    private readonly stabilizer: Stabilizer,
  ) {
    this.#entries = readCassette(file);
    for (const entry of this.#entries) {
      const key = keyOf(entry.request);
      append(this.#queues, key, entry);
      if (entry.ids) append(this.#queues, key + entry.ids, entry);
    }
  }

  /** Requests that differ only in IDs get their own replies if the IDs are the recorded ones, and else take turns. */
  play(call: HttpCall, url: string): { reply: HttpReply } | { miss: string } {
    const { request, key, ids, originals } = this.stabilizer.stabilize(call);
    const queue = (ids && this.#queues.get(key + ids)) || this.#queues.get(key);
    if (!queue) return { miss: this.#explain(request) };
    while (queue.length > 1 && this.#played.has(queue[0]!)) queue.shift();
    const entry = queue[0]!;
    this.#played.add(entry);
    return { reply: restoreReply(entry, originals.set(SERVER, url)) };
  }

  #explain(request: StableRequest): string {
    const title = `No recording for ${request.method} ${request.path} in ${this.file}.`;
    const advice = "If the change is meant, record the cassette again with mode: 'record'.";
    const sameRoute = this.#entries.filter(
      ({ request: { method, path } }) => method === request.method && path === request.path,
    );
    const [nearest] = (sameRoute.length > 0 ? sameRoute : this.#entries)
      .map((entry) => {
        const [expected, seen] = [entry.request, request].map((event) => [{ event, line: 1 }]);
        return { entry, changes: diffEvents(expected!, seen!, { discriminator: [] }) };
      })
      .sort(
        (a, b) =>
          a.changes.length - b.changes.length || +this.#played.has(a.entry) - +this.#played.has(b.entry),
      );
    if (!nearest) return `${title} It has no entries.\n\n${advice}`;
    const lines = nearest.changes.slice(0, 10).map(({ message }) => `  ${message}`);
    if (nearest.changes.length > 10) lines.push(`  … and ${nearest.changes.length - 10} more`);
    const number = this.#entries.indexOf(nearest.entry) + 1;
    return `${title}\nIt differs from the nearest one, entry ${number}, in this:\n\n${lines.join('\n')}\n\n${advice}`;
  }
}
