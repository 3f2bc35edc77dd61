import { countLeading } from '../../../json/lists.js';
import type { Bindings } from '../../diff/bindings.js';
import { isNumbered, type Placeholder, spell, type Template } from '../placeholders.js';
import type { Kinds } from './kinds.js';
import type { Ruled } from './ruled.js';

/** What a string is matched with. */
export interface TextContext {
  kinds: Kinds;
  ids: Bindings;
  says?: Ruled['says'] | undefined;
}

/**
 * Matches a whole string, and gives the position at which each part of the template ends. It binds the IDs
 * that it meets. The search has a budget in proportion to the text, and no match is the answer beyond it.
 */
export function matchText(template: Template, text: string, context: TextContext): number[] | undefined {
  const { ids } = context;
  const longest = context.says ? undefined : matchLongest(template, text, context);
  if (longest) return longest;
  const last = template.at(-1);
  if (typeof last === 'string' && !text.endsWith(last)) return undefined;
  const ends: number[] = [];
  const choices: Choice[] = [];
  const before = ids.mark;
  const search: Search = { ...context, template, text, steps: 100_000 + 50 * text.length, hopeless: [] };
  for (let at = 0; search.steps > 0;) {
    const start = at === 0 ? 0 : ends[at - 1]!;
    const part = template[at];
    if (part === undefined && start === text.length) return ends;
    if (typeof part === 'string' && text.startsWith(part, start)) {
      ends[at++] = start + part.length;
      continue;
    }
    if (typeof part === 'object') choices.push({ at, mark: ids.mark, ends: endsOf(search, at, start) });
    for (;;) {
      const choice = choices.at(-1);
      ids.undoTo(choice?.mark ?? before);
      if (!choice) return undefined;
      const { value: end } = choice.ends.next();
      if (end === undefined) choices.pop();
      else {
        ends[choice.at] = end;
        at = choice.at + 1;
        break;
      }
    }
  }
  ids.undoTo(before);
  return undefined;
}

/** Most texts match with each placeholder as long as it can be. That is the search's first try, at far less cost. */
function matchLongest(template: Template, text: string, { kinds, ids }: TextContext): number[] | undefined {
  const ends: number[] = [];
  const { mark } = ids;
  let end = 0;
  for (const part of template) {
    const start = end;
    const known =
      typeof part === 'string' ? part : (kinds.textOf(part, ids) ?? kinds.plainFolderAt(part, text, start));
    if (known !== undefined) {
      if (text.slice(start, start + known.length) !== known) break;
      end += known.length;
    } else {
      const placeholder = part as Placeholder;
      end = kinds.isWildcard(placeholder) ? start : kinds.reachOf(placeholder, text, start);
      const own = text.slice(start, end);
      if (end === start || !kinds.acceptsInText(placeholder, own)) break;
      if (isNumbered(placeholder) && !ids.bind(placeholder.name, kinds.identityOf(placeholder, own))) break;
    }
    ends.push(end);
  }
  if (ends.length === template.length && end === text.length) return ends;
  ids.undoTo(mark);
  return undefined;
}

interface Search extends TextContext {
  template: Template;
  text: string;
  steps: number;
  /** For each wildcard, a position from which the rest is known not to match. No later one can match either. */
  hopeless: number[];
}

interface Choice {
  at: number;
  mark: number;
  ends: Generator<number, undefined>;
}

/** The places where the placeholder at `at` can end. Each is given with the placeholder's ID bound, if it has one. */
function* endsOf(search: Search, at: number, start: number): Generator<number, undefined> {
  const { template, text, kinds, ids, says } = search;
  const placeholder = template[at] as Placeholder;
  const { kind } = placeholder;
  const next = template[at + 1];
  const mayEndAt = (end: number): boolean => (
    search.steps--,
    next === undefined ? end === text.length : typeof next !== 'string' || text.startsWith(next, end)
  );
  const binds = (end: number): boolean => {
    if (!isNumbered(placeholder)) return true;
    search.hopeless.length = Math.min(search.hopeless.length, at);
    return ids.bind(placeholder.name, kinds.identityOf(placeholder, text.slice(start, end)));
  };

  const known = kinds.textOf(placeholder, ids);
  if (known !== undefined) {
    if (text.startsWith(known, start) && mayEndAt(start + known.length)) yield start + known.length;
    return;
  }
  const spans = says?.spans ?? [];
  for (const { end, kind: ruled } of spans.slice(firstFrom(spans, start), firstFrom(spans, start + 1))) {
    if (mayEndAt(end) && kinds.accepts(placeholder, text.slice(start, end), ruled) && binds(end)) yield end;
  }
  if (kinds.isWildcard(placeholder)) {
    // Where a regex of the user's gives this kind, the placeholder stands for that regex's match and no more.
    if (says?.regexKinds?.includes(kind)) return;
    const limit = Math.min(search.hopeless[at] ?? Infinity, text.length + 1);
    for (let end = next === undefined ? text.length : start; end <= limit && end <= text.length; end++) {
      if (typeof next === 'string' && (end = text.indexOf(next, end)) === -1) break;
      if (search.steps-- <= 0) return;
      if (end > start || kind === 'ANY') yield end;
    }
    search.hopeless[at] = Math.min(start, limit);
    return;
  }
  for (let end = kinds.reachOf(placeholder, text, start); end > start && search.steps > 0; end--) {
    if (!mayEndAt(end)) continue;
    search.steps -= (end - start) >> 4;
    if (kinds.acceptsInText(placeholder, text.slice(start, end)) && binds(end)) yield end;
  }
  const own = spell(placeholder);
  if (kinds.matchesOwnSpelling(placeholder) && text.startsWith(own, start) && binds(start + own.length))
    yield start + own.length;
}

/** The position of the first span that starts at `start` or later, in spans that are sorted by their starts. */
export function firstFrom(spans: readonly { start: number }[], start: number): number {
  return countLeading(spans, (span) => span.start < start);
}
