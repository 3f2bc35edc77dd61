import { existsSync, readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { writeFileSync } from 'atomically';
import { maskHeaders } from '../../secrets/http.js';
import type { HttpCall } from '../call-log.js';
import { type Entry, readCassette, writeCassette } from './file.js';
import { SERVER, type Stabilizer } from './stable-request.js';
import { isEventStream, type RawReply, storeReply } from './stored-reply.js';

/** Forwards requests to one upstream, and writes the cassette once all has gone well. */
export class Recorder {
  readonly #upstream: string;
  readonly #exchanges: { call: HttpCall; reply: Promise<RawReply> }[] = [];
  #replaced: Buffer | undefined;

  constructor(
    private readonly file: string,
    upstream: string,
    private readonly stabilizer: Stabilizer,
  ) {
    const url = URL.canParse(upstream) ? new URL(upstream) : undefined;
    if (!url || !/^https?:$/.test(url.protocol) || url.search || url.username || url.password) {
      throw new TypeError(
        'startMockServer: upstream has to be an http(s) URL with no query and no password.',
      );
    }
    this.#upstream = url.origin + url.pathname.replace(/\/+$/, '');
  }

  async forward(call: HttpCall, body: Buffer, response: ServerResponse, url: string): Promise<void> {
    const reply = this.#exchange(call, body, response, url);
    this.#exchanges.push({ call, reply });
    await reply;
  }

  /** Waits for the requests that are under way. A failed one has been reported by `forward`. */
  async settle(): Promise<boolean> {
    const results = await Promise.allSettled(this.#exchanges.map(({ reply }) => reply));
    return results.every(({ status }) => status === 'fulfilled');
  }

  async save(): Promise<void> {
    const replies = await Promise.all(this.#exchanges.map(({ reply }) => reply));
    const { credentials } = this.stabilizer;
    const build = (): Entry[] =>
      this.#exchanges.map(({ call }, index) => {
        maskHeaders(replies[index]!.headers, credentials);
        const { request, ids, originals } = this.stabilizer.stabilize(call);
        const { method, path, query, body } = request;
        const stored = storeReply(replies[index]!, originals.set(SERVER, this.#upstream), credentials);
        return { request: { method, path, query, body }, ids, ...stored };
      });
    // A first pass learns the credentials, since a token may be handed out before it is seen in use.
    build();
    const entries = build();

    if (existsSync(this.file)) {
      if (!entries.some(succeeded) && readCassette(this.file).some(succeeded)) {
        const statuses = [...new Set(replies.map(({ status }) => status))].join(', ');
        const why = statuses ? `the upstream answered every request with ${statuses}` : 'no request came';
        throw new Error(
          `${this.file} was not replaced: ${why}. If that is meant, delete it and record again.`,
        );
      }
      this.#replaced = readFileSync(this.file);
    }
    writeCassette(this.file, entries);
  }

  /** Puts the previous cassette back, for a test that failed after it had closed the server. */
  undo(): void {
    if (this.#replaced) writeFileSync(this.file, this.#replaced);
  }

  async #exchange(call: HttpCall, body: Buffer, response: ServerResponse, url: string): Promise<RawReply> {
    const left = new AbortController();
    response.on('close', () => left.abort(new Error('the connection closed before the reply was complete')));
    const target = response.req.url!;
    if (!target.startsWith('/')) throw new Error('it is no proxy. Give the app its URL as the base URL');
    const sent = Object.entries(call.headers).filter(([name]) => !ofConnection.test(name));
    const answer = await fetch(this.#upstream + target, {
      method: call.method,
      headers: sent.map(([name, value]) => [name, String(value)]),
      body: body.length > 0 ? new Uint8Array(body) : null,
      redirect: 'manual',
      signal: left.signal,
    });
    // fetch has decompressed the body.
    const kept = [...answer.headers].filter(
      ([name]) => !ofConnection.test(name) && name !== 'content-encoding',
    );
    const headers = { ...Object.fromEntries(kept), 'set-cookie': answer.headers.getSetCookie() };
    // Links lead back here, as they will in replay, so that the next page is recorded too.
    const relink = (text: string): string => text.replaceAll(this.#upstream, url);
    response.statusCode = answer.status;
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, [value].flat().map(relink));

    if (!isEventStream(headers)) {
      const bytes = Buffer.from(await answer.arrayBuffer());
      response.end(relink(bytes.toString('latin1')), 'latin1');
      return { status: answer.status, headers, bytes };
    }
    const chunks: Uint8Array[] = [];
    response.flushHeaders();
    try {
      for await (const chunk of answer.body ?? []) {
        chunks.push(chunk);
        response.write(chunk);
      }
    } catch (error) {
      // A client may leave a stream once it has the event that it waited for.
      if (!left.signal.aborted) throw error;
    }
    response.end();
    return { status: answer.status, headers, bytes: Buffer.concat(chunks) };
  }
}

const ofConnection =
  /^(?:host|connection|keep-alive|transfer-encoding|content-length|accept-encoding|expect|upgrade|te|trailer|proxy-.*)$/;

function succeeded({ reply }: Entry): boolean {
  return (reply.status ?? 200) < 400;
}
