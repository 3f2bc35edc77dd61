import { boundedRegExp } from '../../json/backtracking/bounded.js';
import { restoreExact, withoutDuplicateMark } from '../../json/exact.js';
import { formatPath, type Path } from '../../json/selector.js';
import { isNumeric, isObject } from '../../json/value.js';
import type { Finding } from '../../messages/finding.js';
import { quoteText } from '../../messages/visible.js';
import { anyName, foldName } from '../../secrets/names.js';
import { mayHoldShape, Secrets } from '../../secrets/secrets.js';
import { findSecret, maskSecrets } from '../../secrets/shapes.js';
import { isMasked, SECRET } from '../../secrets/values.js';
import type { Forbid } from '../document/document.js';
import type { Occurrence, Show } from './occurrence.js';

/** Finds what a contract forbids, and keeps it out of everything that is reported about the stream. */
export class SecretGuard {
  /** Whether the contract forbids more than the well-known shapes. */
  readonly hasOwnRules: boolean;
  readonly #defaults: boolean;
  readonly #patterns: RegExp[];
  readonly #keys: Set<string>;
  readonly #hints: RegExp[];
  /** What is masked is more than what is forbidden: a password under its name is no violation, but is never quoted. */
  readonly #secrets = new Secrets({ keepsWords: true });
  #catchUp: (() => void) | undefined;

  /**
   * Secrets that only their name gives away matter only to a stream that has findings, and they are slow to look for.
   * With `catchUp`, `suspects` passes over them until something has to be masked. It must then scan the lines so far.
   */
  constructor({ defaults = true, patterns = [], keys = [] }: Forbid = {}, catchUp?: () => void) {
    this.#catchUp = catchUp;
    this.#defaults = defaults;
    this.#patterns = patterns.map((source, index) =>
      boundedRegExp(source, 'gu', `forbid.patterns[${index}]`),
    );
    this.#keys = new Set(keys.map(foldName));
    this.hasOwnRules = patterns.length + keys.length > 0;
    this.#hints = [
      // An escape in the raw line may hide a character that a hint looks for.
      ...(this.hasOwnRules ? [/\\/] : []),
      ...(keys.length > 0 ? [new RegExp(`${anyName(this.#keys)}[-_]*"\\s*:`, 'i')] : []),
      // A pattern that looks at what is around it means something else in a raw line than in one string.
      ...patterns.map((source, index) =>
        /(?<!\\)\$|(?<![[\\])\^|\(\?<?[=!]/.test(source)
          ? /^/
          : boundedRegExp(source, 'u', `forbid.patterns[${index}]`),
      ),
    ];
  }

  /** A quick test of a raw line. `scan` finds nothing in a line that fails it. */
  suspects(text: string): boolean {
    const isSuspect = this.#catchUp ? mayHoldShape(text) : this.#secrets.suspects(text);
    return isSuspect || this.#hints.some((hint) => hint.test(text));
  }

  scan({ name, line, text, event }: Occurrence): Finding[] {
    const findings: Finding[] = [];
    const steps: (string | number)[] = [];
    const report = (rule: string, what: string): void => {
      const path = formatPath(steps);
      const message = `${path} ${what}. Keep it out of the stream.`;
      const place = { event: name || undefined, line, path };
      findings.push({ rule, severity: 'error', ...place, message, expected: 'no secret', seen: SECRET });
    };
    const inspectText = (value: string): void => {
      const kind = this.#defaults && findSecret(value);
      if (kind) report('forbid/secret', `holds ${kind}`);
      this.#patterns.forEach((pattern, index) => {
        const matches = value.match(pattern);
        // The message gives the index, since a pattern may be the secret itself.
        if (matches) report('forbid/pattern', `matches forbid.patterns[${index}]`);
        matches?.forEach((match) => this.#remember(match));
      });
    };
    const visit = (value: unknown): void => {
      if (typeof value === 'string') return inspectText(value);
      if (!Array.isArray(value) && !isObject(value)) return;
      for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
        steps.push(typeof key === 'string' ? withoutDuplicateMark(key) : key);
        if (typeof key === 'string') inspectText(withoutDuplicateMark(key));
        if (this.#forbids(steps.at(-1)!) && !(typeof member === 'string' && isMasked(member))) {
          report('forbid/key', 'is a forbidden key');
          this.#remember(member);
        }
        visit(member);
        steps.pop();
      }
    };
    // The first of two equal keys is in the stream, though not in the parsed event.
    const whole = restoreExact(text, event);
    this.#secrets.event(whole);
    visit(whole);
    return findings;
  }

  /** Notes the secrets in what a command is given, since its stderr may quote one with no name beside it. */
  learn(input: unknown): void {
    this.#secrets.value(input);
  }

  readonly show: Show = (value, path) => {
    if (value === undefined) return 'missing';
    if (path.some((step) => this.#forbids(step))) return SECRET;
    if (isNumeric(value)) return this.#maskAt(path, value.toString());
    if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'an array' : 'an object';
    if (typeof value !== 'string') return JSON.stringify(value);
    // Masked before it is cut, since half of a token no longer has a token's shape.
    const masked = this.#maskAt(path, value);
    return quoteText(masked, 80);
  };

  mask(text: string): string {
    this.#knowAll();
    let masked = text;
    for (const pattern of this.#patterns) masked = maskSecrets(masked).replace(pattern, SECRET);
    return this.#secrets.text(masked);
  }

  /** Hides only the secrets seen so far, so it suits text that was masked before some of them turned up. */
  readonly maskFound = (text: string): string => this.#secrets.copies(text);

  /** For text that was never parsed, such as stderr, where a forbidden key's value is the rest of its line. */
  maskOutput(text: string): string {
    if (this.#keys.size === 0) return this.mask(text);
    return this.mask(text).replace(
      new RegExp(`(${anyName(this.#keys)}["']?\\s*[:=]).+`, 'gi'),
      `$1 ${SECRET}`,
    );
  }

  maskFinding(finding: Finding, mask = (text: string): string => this.mask(text)): Finding {
    const masked = { ...finding };
    for (const key of ['message', 'event', 'path', 'expected', 'seen'] as const) {
      if (finding[key]) masked[key] = mask(finding[key]);
    }
    return masked;
  }

  #knowAll(): void {
    const catchUp = this.#catchUp;
    this.#catchUp = undefined;
    catchUp?.();
  }

  #maskAt(path: Path, text: string): string {
    this.#knowAll();
    if (this.#secrets.isLatest(text)) return SECRET;
    return this.mask(this.#secrets.at(path, text));
  }

  #forbids(step: string | number): boolean {
    return this.#keys.size > 0 && typeof step === 'string' && this.#keys.has(foldName(step));
  }

  #remember(secret: unknown): void {
    if (Array.isArray(secret) || isObject(secret)) {
      for (const member of Object.values(secret)) this.#remember(member);
    }
    const text = typeof secret === 'string' || isNumeric(secret) ? secret.toString() : '';
    // A shorter text would mask ordinary words.
    if (text.length >= 6) this.#secrets.known.add(text);
  }
}
