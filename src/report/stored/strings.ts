// vitest prints a string in quotes and escapes nothing, so the text of an object does not say where its strings end.
// The value itself does.
import { tolerate } from '../../host/tolerate.js';

/** Where a string stands in a printed value, inside its quotes. */
export interface Span {
  /** The way to the string in the value, such as `wide` or `steps[2].frame`. */
  title: string;
  start: number;
  end: number;
}

/** Finds the strings of an object, array, map or set in its printed text. One that was printed otherwise is left out. */
export function locateStrings(value: unknown, printed: string): Span[] {
  const spans: Span[] = [];
  const ancestors = new Set<unknown>();
  // A custom serializer may print a huge value in a few words, and then the rest of the value is of no interest.
  let visitsLeft = printed.length / 4;
  function visit(member: unknown, title: string): void {
    if (visitsLeft-- < 0 || ancestors.has(member)) return;
    if (typeof member === 'string') {
      const text = member.replaceAll(/\r\n?/g, '\n');
      const at = printed.indexOf(` "${text}",\n`, spans.at(-1)?.end);
      if (at >= 0) spans.push({ title, start: at + 2, end: at + 2 + text.length });
      return;
    }
    ancestors.add(member);
    for (const [key, each] of membersOf(member))
      visit(each, typeof key === 'number' ? `${title}[${key}]` : title ? `${title}.${key}` : key);
    ancestors.delete(member);
  }
  visit(value, '');
  return spans;
}

/**
 * For each string of the new text, the string that stands in its place in the stored text. The stored value is gone,
 * so the new one serves as its pattern. However they are paired, the spans and the text around them make up the whole.
 */
export function findCounterparts(
  spans: readonly Span[],
  printed: string,
  stored: string,
): (Span | undefined)[] {
  let from = 0;
  return spans.map(({ title, start, end }) => {
    // The lead is the line up to the opening quote: the indent, and any key.
    const lead = printed.slice(printed.lastIndexOf('\n', start - 1), start);
    const at = stored.indexOf(lead, from);
    const last = at < 0 ? undefined : findEnd(stored, at + lead.length, printed.slice(start, end), lead);
    if (last === undefined) return undefined;
    from = last;
    return { title, start: at + lead.length, end: last };
  });
}

/** The printed text, with `…` in place of each of these strings. */
export function textAround(printed: string, spans: readonly Span[]): string {
  const pieces = spans.map(({ start }, at) => printed.slice(spans[at - 1]?.end, start));
  return [...pieces, printed.slice(spans.at(-1)?.end)].join('…');
}

/** The text of a snapshot of one string, without the quotes that vitest has put around it. */
export function unquote(printed: string): string | undefined {
  return printed.length > 1 && printed.startsWith('"') && printed.endsWith('"')
    ? printed.slice(1, -1)
    : undefined;
}

/** In the order in which vitest prints them. */
function membersOf(value: unknown): Iterable<[string | number, unknown]> {
  if (Array.isArray(value) || value instanceof Set) return [...(value as unknown[])].entries();
  if (value instanceof Map)
    return Array.from(value, ([key, each], at) => [typeof key === 'string' ? key : at, each]);
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return [];
  // A custom serializer may have spared vitest a getter that throws.
  return (tolerate(() => Object.entries(value)) ?? []).sort(([a], [b]) => (a < b ? -1 : 1));
}

/**
 * A string can end at any `",` that is followed by the next member or a closing bracket. A screen that shows JSON has
 * several such rows, and then the string that is most like the new one is taken.
 */
function findEnd(stored: string, start: number, text: string, lead: string): number | undefined {
  const indent = lead.search(/\S/) - 1;
  const follower = new RegExp(` {${indent}}\\S| {${Math.max(0, indent - 2)}}[\\]}]`, 'y');
  const rows = text.split('\n');
  const unpaired = new Map<string, number>();
  for (const row of rows) unpaired.set(row, (unpaired.get(row) ?? 0) + 1);

  let best: { end: number; changes: number; growth: number } | undefined;
  for (let at = start, count = 1, same = 0; !best || count <= rows.length * 2; count++) {
    const next = stored.indexOf('\n', at) + 1;
    if (next === 0) break;
    const row = stored.slice(at, next - 1);
    follower.lastIndex = next;
    if (row.endsWith('",') && follower.test(stored)) {
      const changes = Math.max(count, rows.length) - same - (unpaired.get(row.slice(0, -2)) ? 1 : 0);
      const growth = Math.abs(count - rows.length);
      if (!best || (changes - best.changes || growth - best.growth) <= 0)
        best = { end: next - 3, changes, growth };
    }
    const left = unpaired.get(row);
    if (left) {
      unpaired.set(row, left - 1);
      same++;
    }
    at = next;
  }
  return best?.end;
}
