import type { ServerResponse } from 'node:http';
import { readOptionalFile } from '../../host/optional-file.js';
import { listSome } from '../../messages/list-some.js';
import { type Entry, FORMAT } from './file.js';
import { findFixedIds, POSSIBLE_ID } from './fixed-ids.js';
import { Links } from './links.js';
import type { Patterns } from './patterns.js';
import { replaceCassette } from './replace.js';
import { comparedParts, type Received } from './request.js';
import { SERVER, storeReply } from './stored-reply.js';
import { forward, type RawReply } from './upstream.js';

/** Forwards requests to one upstream, and writes the cassette once all has gone well. */
export class Recorder {
  /** Puts the previous cassette back, for a test that failed after it had closed the server. */
  undo: () => void = () => {};
  readonly #links: Links;
  readonly #exchanges: { received: Received; time: number; reply: Promise<RawReply> }[] = [];
  readonly #textAtStart: string | undefined;

  constructor(
    private readonly file: string,
    upstream: string,
    private readonly patterns: Patterns,
  ) {
    this.#links = new Links(upstream);
    this.#textAtStart = readOptionalFile(file);
    // The text is not parsed, so that a cassette with merge conflicts can still be recorded over.
    if (this.#textAtStart?.trim() && !/"cassette"\s*:\s*\d/.test(this.#textAtStart))
      throw new Error(`${file} is no cassette, so it is not recorded over.`);
  }

  async forward(received: Received, response: ServerResponse, url: string): Promise<void> {
    const reply = forward(received.bytes, response, this.#links, url);
    this.#exchanges.push({ received, time: Date.now(), reply });
    await reply;
  }

  /** Waits for the requests that are under way. A failed one has been reported by `forward`. */
  async settle(): Promise<boolean> {
    const results = await Promise.allSettled(this.#exchanges.map(({ reply }) => reply));
    return results.every(({ status }) => status === 'fulfilled');
  }

  async save(url: string): Promise<void> {
    const { file, patterns } = this;
    const replies = await Promise.all(this.#exchanges.map(({ reply }) => reply));
    const requests = this.#exchanges.map(({ received }) => received);
    // A first pass learns the credentials, since a token may be handed out before it is seen in use.
    requests.forEach((received, at) => {
      patterns.mask(comparedParts(received, FORMAT), received.call.headers);
      storeReply(replies[at]!, new Map(), patterns.secrets);
    });
    const draft = this.#entriesOf(replies, url, new Set());
    const fixed = findFixedIds(draft.unknownIds, file);
    const { entries } = fixed.size === 0 ? draft : this.#entriesOf(replies, url, fixed);
    const { undo, notes } = replaceCassette(
      file,
      { entries, requests, textAtStart: this.#textAtStart },
      patterns,
    );
    this.undo = undo;

    const masked = entries.filter((entry) => entry.masked);
    if (masked.length > 0) {
      const lines = new Set(
        masked.map(({ request, masked: paths }) => `${request.method} ${request.path}: ${paths!.join(', ')}`),
      );
      notes.push({
        title: 'has secrets masked in these replies, so replay gives <SECRET> there',
        lines: [...lines],
      });
    }
    for (const { title, lines } of notes)
      console.warn(`inkproof: ${file} ${title}:\n  ${listSome(lines).join('\n  ')}`);
  }

  /** `unknownIds` are those that got a placeholder, since they are not in `fixed` and the upstream did not give them out. */
  #entriesOf(
    replies: RawReply[],
    url: string,
    fixed: Set<string>,
  ): { entries: Entry[]; unknownIds: Set<string> } {
    const { patterns } = this;
    // An ID came from the upstream if a reply has it before any request does.
    const issued = new Set<string>();
    const unknownIds = new Set<string>();
    const isFixed = (id: string): boolean => {
      if (fixed.has(id) || issued.has(id)) return true;
      unknownIds.add(id);
      return false;
    };
    const sent = new Set<string>();
    const entries = this.#exchanges.map(({ received, time }, at) => {
      const { pattern, ids, originals } = patterns.write(
        comparedParts(received, FORMAT),
        received.call.headers,
        { time, isFixed },
      );
      for (const word of [...originals.values(), ...wordsIn(received.call.headers)]) sent.add(word);
      const stored = storeReply(replies[at]!, originals.set(SERVER, url), patterns.secrets);
      for (const word of wordsIn(stored.reply)) if (!sent.has(word)) issued.add(word);
      return { request: pattern, ids, ...stored };
    });
    return { entries, unknownIds };
  }
}

function wordsIn(value: unknown): string[] {
  return JSON.stringify(value).match(POSSIBLE_ID) ?? [];
}
