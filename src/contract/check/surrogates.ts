import { formatPath, type Path } from '../../json/selector.js';
import type { Finding } from '../../messages/finding.js';
import { visible } from '../../messages/visible.js';
import type { Occurrence } from './occurrence.js';

/** A warning if the event holds half of a character, which `JSON.parse` takes and strict parsers reject. */
export function findLoneSurrogate({ name, line, text, event }: Occurrence): Finding | undefined {
  // Searching for a backslash is several times as quick as the regular expression, and most lines have none.
  if (!(text.includes('\\') && ESCAPED.test(text)) && !RAW.test(text)) return undefined;
  const found = search(event);
  if (!found) return undefined;
  const [path, seen] = [visible(formatPath(found.path)), visible(found.half)];
  const message =
    `${path} holds half of a character (the lone surrogate ${seen}), which strict JSON parsers reject. ` +
    'Was the text cut in the middle of an emoji?';
  const place = { event: name || undefined, line, path };
  return {
    rule: 'stream/surrogate',
    severity: 'warning',
    ...place,
    message,
    expected: 'whole characters',
    seen,
  };
}

const ESCAPED = /\\u[dD][89a-fA-F]/;
const RAW = /[\ud800-\udfff]/;
const LONE = /\p{Surrogate}/u;

function search(value: unknown): { path: Path; half: string } | undefined {
  if (typeof value === 'string') {
    const half = LONE.exec(value)?.[0];
    return half === undefined ? undefined : { path: [], half };
  }
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const found = search(key) ?? search(member);
    if (found) return { ...found, path: [key, ...found.path] };
  }
  return undefined;
}
