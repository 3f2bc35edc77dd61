/** A placeholder in a golden, such as `<TS:iso>` or `<ID_2>`. */
export interface Placeholder {
  /** `TS` or `ID_2`. */
  name: string;
  /** The name without its number: `TS` or `ID`. */
  kind: string;
  /** What follows the colon. Without it, any form matches. */
  form: string | undefined;
}

/** A string of a golden, as literal texts and placeholders. Two texts are never neighbours. */
export type Template = readonly (string | Placeholder)[];

export function parseTemplate(text: string): Template {
  if (text.length > MAX_CACHED_LENGTH) return parse(text);
  let template = templates.get(text);
  if (template) return template;
  if (templates.size === MAX_CACHED) templates.clear();
  // A piece of a string is a view that keeps the whole golden alive, so the cache gets a copy.
  const own = ` ${text}`.slice(1);
  templates.set(own, (template = parse(own)));
  return template;
}

function parse(text: string): Template {
  const parts: (string | Placeholder)[] = [];
  let literal = '';
  let done = 0;
  for (let at = text.indexOf('<'); at !== -1; at = text.indexOf('<', at + 1)) {
    SPELLING.lastIndex = at;
    const match = SPELLING.exec(text);
    if (!match) continue;
    literal += text.slice(done, at);
    done = SPELLING.lastIndex;
    if (match[0] === ESCAPE) {
      literal += '<';
      continue;
    }
    if (literal) parts.push(literal);
    literal = '';
    parts.push({ name: match[1]!, kind: match[2] ?? match[1]!, form: match[3] });
  }
  literal += text.slice(done);
  if (literal) parts.push(literal);
  return parts;
}

export function spell({ name, form }: Pick<Placeholder, 'name' | 'form'>): string {
  return form === undefined ? `<${name}>` : `<${name}:${form}>`;
}

/** Writes a stream's own `<TS>` as `<LITERAL:TS>`. Text such as `<DIV>` has no meaning in a golden, so it stays. */
export function escapeLiteral(text: string, hasMeaning: (kind: string) => boolean): string {
  if (!text.includes('<')) return text;
  return text.replace(ANY_SPELLING, (found, name: string, numberedKind: string | undefined) =>
    found === ESCAPE || hasMeaning(numberedKind ?? name) ? ESCAPE + found.slice(1) : found,
  );
}

/** Whether it stands for one value throughout a stream. */
export function isNumbered({ name, kind }: Placeholder): boolean {
  return name !== kind;
}

/** Whether a key or a string of a golden stands for anything but its own text. */
export function isTemplate(text: string): boolean {
  return text.includes('<') && text.search(ANY_SPELLING) !== -1;
}

/** The names of the numbered placeholders in a golden's text, such as `ID_2`, with repeats. */
export function numberedNames(text: string): string[] {
  return text.match(/(?<=<)(?:ID|UUID|TMP)_\d{1,9}(?=[:>])/g) ?? [];
}

/** What is left of a golden's text when it does not matter which ID is which. */
export function withoutIdentity(text: string): string {
  return text.replace(/<(ID|UUID|TMP)_\d{1,9}(?::[a-z]+)?>/g, '<$1_>');
}

const templates = new Map<string, Template>();
const MAX_CACHED = 4000;
const MAX_CACHED_LENGTH = 200;
const ESCAPE = '<LITERAL:';
// `<DUPLICATE_1>` is part of a repeated key's name, on both sides of a comparison.
const SOURCE = String.raw`${ESCAPE}|<(?!DUPLICATE_)((ID|UUID|TMP)_\d{1,9}|[A-Z][A-Z\d_]{0,99})(?::([a-z][\w,+.-]{0,60}))?>`;
const SPELLING = new RegExp(SOURCE, 'y');
const ANY_SPELLING = new RegExp(SOURCE, 'g');
