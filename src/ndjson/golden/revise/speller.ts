import { objectOf } from '../../../json/exact.js';
import { type Draft, type Hole, isIdentity, type Leaf, type Part } from '../accept/draft.js';
import type { Matcher } from '../match/matcher.js';
import { unwrap } from '../match/ruled.js';
import { escapeLiteral, isNumbered, numberedNames, parseTemplate, spell } from '../placeholders.js';

/** Writes drafts as a golden's values. An ID that the golden names already keeps that name, and others get the next. */
export class Speller {
  readonly #matchers: Matcher[];
  readonly #names = new Map<string, string>();
  readonly #counts = new Map<string, number>();
  /** The IDs that need no form any more. */
  readonly #typed = new Set<string>();
  readonly #numberOf: ((value: string) => number) | undefined;

  /** One matcher for each run, with the IDs of `golden` bound. With `numberOf`, that numbers the IDs instead. */
  constructor(matchers: Matcher[], golden: string, numberOf?: (value: string) => number) {
    this.#matchers = matchers;
    this.#numberOf = numberOf;
    for (const name of numberedNames(golden)) {
      this.#typed.add(name);
      const [kind, number] = name.split('_') as [string, string];
      this.#counts.set(kind, Math.max(this.#counts.get(kind) ?? 0, Number(number)));
    }
  }

  write(draft: Draft): unknown {
    if ('items' in draft) return draft.items.map((item) => this.write(item));
    if ('members' in draft)
      return objectOf(draft.members.map(([key, value]) => [this.writeKey(key), this.write(value)]));
    return draft.parts ? this.#text(draft.parts, true) : unwrap(draft.values[0]);
  }

  writeKey({ parts }: Leaf): string {
    return this.#text(parts!, false);
  }

  /** For a finding: the value itself, but for what is hidden and for what `pattern` has a fitting placeholder for. */
  show(draft: Draft, pattern: unknown): unknown {
    if (!('parts' in draft) || !draft.parts) return this.write(draft);
    const { kinds } = this.#matchers[0]!;
    const value = unwrap(draft.values[0]);
    const placeholders =
      typeof pattern === 'string' ? parseTemplate(pattern).filter((part) => typeof part === 'object') : [];
    const isWhole = draft.parts.length === 1;
    const shown = draft.parts.map((part) => {
      if (typeof part === 'string') return this.#escape(part);
      if (part.isHidden) return this.#text([part], false);
      const fitting = placeholders.find(
        (one) =>
          one.kind === part.kind &&
          (isWhole ? kinds.accepts(one, value) : kinds.acceptsInText(one, part.texts[0]!)),
      );
      if (!fitting || (isWhole && !isNumbered(fitting))) return part.texts[0]!;
      return isNumbered(fitting) ? this.#text([part], false) : spell(fitting);
    });
    return isWhole && shown[0] === String(value) ? value : shown.join('');
  }

  #text(parts: Part[], isValue: boolean): string {
    let text = '';
    for (const part of parts) {
      if (typeof part === 'string') text += this.#escape(part);
      else if (!isIdentity(part)) text += spell({ name: part.kind, form: part.form });
      else {
        const [prefix, known] = this.#findName(part, text);
        const name = known ?? this.#nextName(part);
        const isWhole = isValue && parts.length === 1;
        // An ID gets its form only where it is first a whole value. One made of digits gets it every time, since it
        // could change between text and number.
        const hasForm = isWhole
          ? !this.#typed.has(name) || /^[\d.]+$/.test(part.texts[0]!)
          : !known && part.form === 'word';
        if (isWhole) this.#typed.add(name);
        text =
          text.slice(0, text.length - prefix.length) + spell({ name, form: hasForm ? part.form : undefined });
      }
    }
    return text;
  }

  /** The golden's `<ID_1>` may stand for `call_x7`, where the draft has `call_` before a hole. Then that prefix goes too. */
  #findName(hole: Hole, before: string): [prefix: string, name: string | undefined] {
    const own = this.#names.get(hole.texts.join('\0'));
    if (own) return ['', own];
    const tail = /[\w-]*$/.exec(before.slice(-40))![0];
    for (let at = tail.length; at >= 0; at--) {
      const names = this.#matchers.map(({ ids, kinds }, run) =>
        ids.nameOf(kinds.identityOf({ kind: hole.kind.replace('_', '') }, tail.slice(at) + hole.texts[run]!)),
      );
      if (names[0] && names.every((name) => name === names[0])) return [tail.slice(at), names[0]];
    }
    return ['', undefined];
  }

  #nextName(hole: Hole): string {
    const kind = hole.kind.replace('_', '');
    const number = this.#numberOf?.(hole.texts[0]!) ?? (this.#counts.get(kind) ?? 0) + 1;
    this.#counts.set(kind, number);
    this.#names.set(hole.texts.join('\0'), `${kind}_${number}`);
    return `${kind}_${number}`;
  }

  #escape(text: string): string {
    return escapeLiteral(text, (kind) => this.#matchers[0]!.kinds.hasMeaning(kind));
  }
}
