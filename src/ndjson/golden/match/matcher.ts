import { withoutDuplicateMark } from '../../../json/exact.js';
import { ExactNumber, isObject, type JsonObject } from '../../../json/value.js';
import { Bindings } from '../../diff/bindings.js';
import { isNumbered, isTemplate, parseTemplate, type Placeholder, type Template } from '../placeholders.js';
import type { Kinds } from './kinds.js';
import { Ruled, unwrap } from './ruled.js';
import { type Bag, type BagMatcher, pairGreedily, solve } from './search.js';
import { matchText } from './text.js';

/**
 * Matches the values of a golden against those of one run. What could match in several ways, such as the members of
 * a map that is keyed by IDs, is put off until `settle`, since a later event often shows which way is right.
 */
export class Matcher implements BagMatcher {
  readonly ids: Bindings = new Bindings();
  readonly postponed: Bag[] = [];

  constructor(readonly kinds: Kinds) {}

  /** `key` is the name that the value stands under. After a failure, some IDs may have been bound. */
  match(pattern: unknown, seen: unknown, key: string = ''): boolean {
    const says = seen instanceof Ruled ? seen.says : undefined;
    const value = says ? (seen as Ruled).value : seen;
    if (typeof pattern === 'string')
      return pattern.includes('<')
        ? this.matchTemplate(parseTemplate(pattern), pattern, seen, key)
        : pattern === value;
    if (typeof pattern !== 'object' || pattern === null) return pattern === value;
    if (pattern instanceof ExactNumber) return value instanceof ExactNumber && value.text === pattern.text;
    if (!Array.isArray(pattern)) return isObject(value) && this.#matchObject(pattern as JsonObject, value);
    if (!Array.isArray(value) || value.length !== pattern.length) return false;
    if (says?.isUnordered) return this.matchInAnyOrder(pattern, value, key);
    return pattern.every((item, at) => this.match(item, value[at], key));
  }

  matchInAnyOrder(patterns: unknown[], values: unknown[], key: string = ''): boolean {
    if (patterns.length !== values.length) return false;
    if (patterns.length === 1) return this.match(patterns[0], values[0], key);
    this.postponed.push({ patterns, values, key });
    return true;
  }

  /** Matches all that was put off, from the entry `from` on. */
  settle(from: number = 0): boolean {
    while (this.postponed.length > from) if (!solve(this.postponed.splice(from), this)) return false;
    return true;
  }

  /** Binds the IDs of as much of what was put off as can be matched. */
  settleWhatMatches(): void {
    while (this.postponed.length > 0) pairGreedily(this.postponed.splice(0), this);
  }

  /** A match that leaves nothing for later, and nothing bound if it fails. */
  matchNow(pattern: unknown, seen: unknown, key?: string): boolean {
    return this.attempt((from) => this.match(pattern, seen, key) && this.settle(from));
  }

  /** Whether the value could match, with the IDs that are bound so far. It binds none. */
  fits(pattern: unknown, seen: unknown, key?: string): boolean {
    const { mark } = this.ids;
    const isMatch = this.matchNow(pattern, seen, key);
    this.ids.undoTo(mark);
    return isMatch;
  }

  /** Undoes all that `work` did, if it gives false. It gets the number of entries that were put off before it. */
  attempt(work: (from: number) => boolean): boolean {
    const [{ mark }, from] = [this.ids, this.postponed.length];
    if (work(from)) return true;
    this.ids.undoTo(mark);
    this.postponed.length = from;
    return false;
  }

  matchItem({ patterns, values, key, isText }: Bag, pattern: number, value: number): boolean {
    const seen = values[value];
    if (isText) return this.#matchText(parseTemplate(patterns[pattern] as string), seen);
    return this.attempt((from) => {
      if (!this.match(patterns[pattern], seen, key)) return false;
      // This checks that the item's postponed parts can match. It then undoes their bindings and postpones them
      // again, since a later event may show which pairing is right.
      const [{ mark }, nested] = [this.ids, this.postponed.slice(from)];
      if (!this.settle(from)) return false;
      this.ids.undoTo(mark);
      for (const bag of nested) this.postponed.push(bag);
      return true;
    });
  }

  /** The only text that a golden's string can match now, if there is just one. */
  resolve(pattern: string): string | undefined {
    if (!pattern.includes('<')) return pattern;
    const texts = parseTemplate(pattern).map((part) =>
      typeof part === 'string' ? part : this.kinds.textOf(part, this.ids),
    );
    return texts.includes(undefined) ? undefined : texts.join('');
  }

  /** `match` for a string of the golden that has been parsed already. */
  matchTemplate(template: Template, pattern: string, seen: unknown, key: string): boolean {
    const says = seen instanceof Ruled ? seen.says : undefined;
    const value = says ? (seen as Ruled).value : seen;
    const only = template.length === 1 ? template[0]! : undefined;
    if (typeof only === 'object') {
      if (this.#matchWhole(only, value, says?.kind, key)) return true;
      if (!says?.spans) return false;
    }
    if (typeof value !== 'string') return false;
    if (this.#countFree(template) < 2 && this.#matchText(template, seen)) return true;
    if (!template.some((part) => this.#isFreeId(part))) return false;
    // Once its IDs are known from elsewhere, the text can be cut in only one way, whatever characters they hold.
    this.postponed.push({ patterns: [pattern], values: [seen], key, isText: true });
    return true;
  }

  #matchText(template: Template, seen: unknown): boolean {
    const { kinds, ids } = this;
    const text = unwrap(seen) as string;
    const context = { kinds, ids, says: seen instanceof Ruled ? seen.says : undefined };
    if (matchText(template, text, context)) return true;
    const portable = kinds.folders.withForwardSlashes(text);
    return portable !== text && matchText(template, portable, context) !== undefined;
  }

  #matchWhole(placeholder: Placeholder, value: unknown, ruledKind: string | undefined, key: string): boolean {
    const known = this.kinds.textOf(placeholder, this.ids);
    if (known !== undefined && known === value) return placeholder.form !== 'number';
    if (!this.kinds.accepts(placeholder, value, ruledKind, key)) return false;
    if (!isNumbered(placeholder)) return true;
    return this.ids.bind(placeholder.name, this.kinds.identityOf(placeholder, String(value)));
  }

  #matchObject(pattern: JsonObject, object: JsonObject): boolean {
    const keys = Object.keys(pattern);
    const others = Object.keys(object);
    if (keys.length !== others.length) return false;
    let open: string[] | undefined;
    for (const key of keys) {
      if (isTemplate(key)) (open ??= []).push(key);
      else if (!Object.hasOwn(object, key) || !this.match(pattern[key], object[key], key)) return false;
    }
    if (!open) return true;
    const left = others.filter((key) => isTemplate(key) || !Object.hasOwn(pattern, key));
    return this.matchInAnyOrder(membersOf(pattern, open), membersOf(object, left.sort()));
  }

  /** The IDs that are not bound yet, and the wildcards beside them. */
  #countFree(template: Template): number {
    let ids = 0;
    let wildcards = 0;
    for (const part of template) {
      if (this.#isFreeId(part)) ids++;
      else if (typeof part === 'object' && this.kinds.isWildcard(part)) wildcards++;
    }
    return ids && ids + wildcards;
  }

  #isFreeId(part: Template[number]): boolean {
    return typeof part === 'object' && isNumbered(part) && this.ids.get(part.name) === undefined;
  }
}

/** Members as pairs. Two keys with the same placeholders are told apart by a mark, which is no part of either. */
function membersOf(object: JsonObject, keys: string[]): [string, unknown][] {
  return keys.map((key) => [withoutDuplicateMark(key), object[key]]);
}
