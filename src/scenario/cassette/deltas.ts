import { canonicalJson } from '../../json/canonical.js';
import { parseIfJson } from '../../json/exact.js';
import { append } from '../../json/lists.js';
import { isObject } from '../../json/value.js';

/** The values that must not be cut, given the text that the pieces of one field add up to. */
export type ValuesIn = (joined: string) => Iterable<string>;

/**
 * A model streams its text in pieces, which may cut a path, an ID or a key in two. This moves each such
 * value whole into the piece where it starts, so that it can be replaced. The joined text stays the same.
 */
export function joinSplitValues(events: string[], valuesIn: ValuesIn): string[] {
  const fields = new Map<string, Piece[]>();
  const parsed = events.map((data, event) => {
    const holder = { data: (data.startsWith('{') && parseIfJson(data)) || data };
    (function collect(parent: Record<string, unknown>, path: string): void {
      for (const [key, value] of Object.entries(parent)) {
        const field = `${path}.${key}`;
        if (isObject(value) || Array.isArray(value)) collect(value as Record<string, unknown>, field);
        if (typeof value === 'string' && value !== '')
          append(fields, field, { event, parent, key, text: value });
      }
    })(holder, '');
    return holder;
  });

  const changed = new Set<number>();
  for (const pieces of fields.values()) {
    if (pieces.length === 1) continue;
    const joined = pieces.map(({ text }) => text).join('');
    const inside = new Uint8Array(joined.length + 1);
    for (const value of valuesIn(joined)) {
      for (let at = joined.indexOf(value); at !== -1; at = joined.indexOf(value, at + value.length)) {
        inside.fill(1, at + 1, at + value.length);
      }
    }
    let [start, cut] = [0, 0];
    for (const { event, parent, key, text } of pieces) {
      cut += text.length;
      const end = inside.indexOf(0, cut);
      parent[key] = joined.slice(start, end);
      if (parent[key] !== text) changed.add(event);
      start = end;
    }
  }
  return events.map((event, index) => {
    const { data } = parsed[index]!;
    return !changed.has(index) ? event : typeof data === 'string' ? data : canonicalJson(data);
  });
}

interface Piece {
  event: number;
  parent: Record<string, unknown>;
  key: string;
  text: string;
}
