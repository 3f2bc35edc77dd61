import { escape } from 'node:querystring';
import { SECRET } from './shapes.js';

/** Values that are known to be secret, so that they are masked where no name or shape gives them away. */
export class KnownSecrets {
  readonly spellings = new Set<string>();

  /** Beyond `limit` spellings, the oldest are forgotten. */
  constructor(private readonly limit = Infinity) {}

  /** Remembers the secret as it is, as a URL spells it, and as JSON does with or without escaped slashes. */
  add(secret: string): void {
    const json = JSON.stringify(secret).slice(1, -1);
    // `escape` throws on half of a surrogate pair, which a trip through UTF-8 replaces.
    const url = escape(Buffer.from(secret).toString());
    for (const spelling of [secret, url, json, json.replaceAll('/', '\\/')]) this.spellings.add(spelling);
    while (this.spellings.size > this.limit) this.spellings.delete(this.spellings.values().next().value!);
  }

  /** Replaces only exact copies, which is safe in binary data too. */
  mask(text: string): string {
    // This runs for every key and string, and an iterator costs more than the rest of it.
    if (this.spellings.size === 0) return text;
    for (const secret of this.spellings) if (text.includes(secret)) text = text.replaceAll(secret, SECRET);
    return text;
  }
}
