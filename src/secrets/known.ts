import { escape } from 'node:querystring';
import { SECRET } from './values.js';

/** Values that are known to be secret, so that they are masked where no name or shape gives them away. */
export class KnownSecrets {
  readonly spellings: Set<string> = new Set();
  /** The lengths of the spellings, longest first, by a hash of how they start. With it, a text is read only once. */
  readonly #lengths = new Map<number, number[]>();
  readonly #short: string[] = [];

  /** Beyond `limit` spellings, the oldest are forgotten. With `wholeWords`, a copy inside a longer word stays. */
  constructor(private readonly options: { limit?: number; wholeWords?: boolean } = {}) {}

  /** Remembers the secret as it is, as a URL or a form spells it, and as JSON does with or without escaped slashes. */
  add(secret: string): void {
    if (secret === '' || this.spellings.has(secret)) return;
    const json = JSON.stringify(secret).slice(1, -1);
    // `escape` throws on half of a surrogate pair, which a trip through UTF-8 replaces.
    const url = escape(Buffer.from(secret).toString());
    for (const spelling of new Set([
      secret,
      url,
      url.replaceAll('%20', '+'),
      json,
      json.replaceAll('/', '\\/'),
    ]))
      this.#index(spelling);
    if (this.spellings.size <= (this.options.limit ?? Infinity)) return;
    const kept = [...this.spellings].slice(this.spellings.size >> 1);
    this.clear();
    for (const spelling of kept) this.#index(spelling);
  }

  clear(): void {
    if (this.spellings.size === 0) return;
    this.spellings.clear();
    this.#lengths.clear();
    this.#short.length = 0;
  }

  /** Replaces only exact copies, which is safe in binary data too. */
  mask(text: string): string {
    if (this.spellings.size === 0) return text;
    if (this.spellings.size <= FEW && !this.#holdsAny(text)) return text;
    let result = '';
    let done = 0;
    for (let at = 0; at + START <= text.length; at++) {
      const length = this.#lengths.get(hashAt(text, at))?.find((one) => this.#isCopy(text, at, at + one));
      if (length === undefined) continue;
      result += text.slice(done, at) + SECRET;
      done = at + length;
      at = done - 1;
    }
    return this.#short.reduce((masked, short) => masked.replaceAll(short, SECRET), result + text.slice(done));
  }

  #holdsAny(text: string): boolean {
    for (const spelling of this.spellings) if (text.includes(spelling)) return true;
    return false;
  }

  #isCopy(text: string, start: number, end: number): boolean {
    if (end > text.length || !this.spellings.has(text.slice(start, end))) return false;
    return !this.options.wholeWords || !/[A-Za-z\d]/.test((text[start - 1] ?? '') + (text[end] ?? ''));
  }

  #index(spelling: string): void {
    this.spellings.add(spelling);
    if (spelling.length < START) return void this.#short.push(spelling);
    const lengths = this.#lengths.get(hashAt(spelling, 0)) ?? [];
    if (!lengths.includes(spelling.length))
      this.#lengths.set(
        hashAt(spelling, 0),
        [...lengths, spelling.length].sort((a, b) => b - a),
      );
  }
}

/** Up to this many spellings, the engine's own search for each is quicker than the index. */
const FEW = 24;
const START = 4;

function hashAt(text: string, at: number): number {
  const pair = (from: number): number => (text.charCodeAt(from) << 7) ^ text.charCodeAt(from + 1);
  return ((pair(at) << 14) ^ pair(at + 2)) & 0x3fff_ffff;
}
