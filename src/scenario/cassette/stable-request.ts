import { hash } from 'node:crypto';
import { canonicalJson, createCanonicalWriter } from '../../json/canonical.js';
import { createRedactor, type Redactor, type RedactorOptions } from '../../ndjson/redact/redactor.js';
import { maskHeaders, maskPath, maskQuery } from '../../secrets/http.js';
import { Secrets } from '../../secrets/secrets.js';
import type { HttpCall } from '../call-log.js';
import type { StableRequest } from './file.js';

export interface Stabilized {
  request: StableRequest;
  key: string;
  ids: string | undefined;
  /** What each placeholder in the request stands for. */
  originals: Map<string, string>;
}

/** Stands for the upstream's URL in a cassette, and becomes the mock server's in replay. */
export const SERVER = '<SERVER>';

export function keyOf(request: StableRequest): string {
  return hash('sha256', canonicalJson(request));
}

/** Masks and redacts a request, so that it has the same form in every run. */
export class Stabilizer {
  readonly credentials: Secrets;
  readonly #redactor: Redactor;
  readonly #write = createCanonicalWriter();

  constructor(options: RedactorOptions, secrets: readonly (string | undefined)[]) {
    this.#redactor = createRedactor(options);
    this.credentials = new Secrets();
    for (const secret of secrets) this.credentials.known.add(secret ?? '');
  }

  stabilize({ method, path, query, headers, body }: HttpCall): Stabilized {
    const { credentials } = this;
    credentials.forgetWords();
    maskHeaders(headers, credentials);
    const masked = {
      query: Object.keys(query).length > 0 ? maskQuery(query, credentials) : undefined,
      body: Buffer.isBuffer(body) ? describeBytes(body) : credentials.value(body),
      // Without its first slash, a URL's path can't be taken for a folder of this machine, such as /app.
      path: maskPath(path.slice(1), credentials),
      method,
    };
    const { numbering } = this.#redactor;
    // A trial numbers each request's IDs from 1, so that it matches whatever came before it.
    return numbering.trial(() => {
      const request = this.#redactor.event(masked) as StableRequest;
      request.path = `/${request.path}`;
      const text = this.#write(request);
      const originals = text.includes('<') ? this.#redactor.originals() : new Map<string, string>();
      for (const placeholder of originals.keys())
        if (!text.includes(placeholder)) originals.delete(placeholder);
      const ids = [...originals].filter(([placeholder]) => /^<(?:UU)?ID_/.test(placeholder));
      const digest = ids.length > 0 ? hash('sha256', ids.join()).slice(0, 12) : undefined;
      return { request, key: hash('sha256', text), ids: digest, originals };
    });
  }
}

function describeBytes(bytes: Buffer): object {
  return { bytes: bytes.length, sha256: hash('sha256', bytes) };
}
