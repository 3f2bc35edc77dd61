import { isUtf8 } from 'node:buffer';
import { canonicalJson } from '../../json/canonical.js';
import { parseIfJson } from '../../json/exact.js';
import { mapStrings } from '../../json/map-strings.js';
import { escapeRegExp } from '../../json/regex.js';
import { formatPath, type Path } from '../../json/selector.js';
import { type JsonObject, mapValues } from '../../json/value.js';
import { maskHeaders } from '../../secrets/http.js';
import type { Secrets } from '../../secrets/secrets.js';
import { joinSplitValues } from './deltas.js';
import type { Entry, StoredReply } from './file.js';
import { readable, readableEvent, splitEvents } from './pieces.js';
import type { RawReply } from './upstream.js';

/** Stands for the mock server's URL, where the upstream gave its own. */
export const SERVER = '<SERVER>';

/** The reply without credentials, and with placeholders for what it repeats of `originals`. */
export function storeReply(
  raw: RawReply,
  originals: Map<string, string>,
  secrets: Secrets,
): Pick<Entry, 'reply' | 'restore' | 'masked'> {
  const { status, headers, bytes } = raw;
  const type = String(headers['content-type']);
  const ending = raw.isUnfinished && { unfinished: true as const };
  if (status === undefined) return { reply: { ...ending } };
  const valuesIn = (joined: string): string[] => (
    secrets.text(joined),
    [...originals.values(), ...secrets.spellings()]
  );
  const mask = (value: unknown): unknown =>
    typeof value === 'string' ? maskBody(value, secrets) : secrets.value(value);

  // Until it is written, `base64` holds one character for each byte.
  const plain: StoredReply = { status, headers };
  const safe: StoredReply = { status, headers: maskHeaders(headers, secrets) };
  if (!isUtf8(bytes)) {
    plain.base64 = bytes.toString('latin1');
    safe.base64 = /^text\/|json|xml/.test(type)
      ? secrets.text(plain.base64)
      : secrets.known.mask(plain.base64);
  } else if (/^text\/event-stream/i.test(type)) {
    plain.events = splitEvents(bytes.toString(), valuesIn).map(readableEvent);
    safe.events = plain.events.map((event) =>
      typeof event === 'string'
        ? secrets.copies(
            event.replace(
              /^(data: ?)?(.+)/gm,
              (_line, label = '', rest) => `${label}${maskBody(rest, secrets)}`,
            ),
          )
        : mapValues({ ...event }, mask),
    );
  } else if (bytes.length > 0) {
    const text = bytes.toString();
    plain.body = readable(
      /ndjson|jsonl/.test(type) ? joinSplitValues(text.split('\n'), valuesIn).join('\n') : text,
    );
    safe.body = mask(plain.body);
  }

  const masked = [...new Set(changedPaths(plain, safe, []))];
  const { reply, restore } = withPlaceholders(safe, originals);
  if (reply.base64 !== undefined) reply.base64 = Buffer.from(reply.base64, 'latin1').toString('base64');
  return {
    reply: { ...reply, ...ending },
    ...(restore.length > 0 && { restore }),
    ...(masked.length > 0 && { masked }),
  };
}

/** The reply with this run's paths and IDs in it, and a body that is ready to send. */
export function restoreReply({ reply, restore }: Entry, originals: Map<string, string>): StoredReply {
  const put = (found: string): string =>
    found === ESCAPE ? '<' : (restore!.includes(found) && originals.get(found)) || found;
  const fill = (text: string): string =>
    restore && text.includes('<') ? text.replace(/<LITERAL:|<\w+>/g, put) : text;
  const { base64, ...rest } = reply;
  const restored = restore ? mapStrings(rest, fill) : rest;
  if (base64 === undefined) return restored;
  return { ...restored, body: Buffer.from(fill(Buffer.from(base64, 'base64').toString('latin1')), 'latin1') };
}

const ESCAPE = '<LITERAL:';

/** JSON stays JSON, and keeps its spelling where it can. */
function maskBody(text: string, secrets: Secrets): string {
  const parsed = parseIfJson(text);
  if (parsed === undefined) return secrets.text(text);
  const masked = secrets.value(parsed);
  if (masked === parsed) return text;
  const [inPlace, rewritten] = [secrets.text(text), canonicalJson(masked)];
  return canonicalJson(parseIfJson(inPlace) ?? null) === rewritten ? inPlace : rewritten;
}

function withPlaceholders(
  plain: StoredReply,
  originals: Map<string, string>,
): { reply: StoredReply; restore: string[] } {
  const placeholders = new Map(Array.from(originals, ([placeholder, original]) => [original, placeholder]));
  // The reply's own `<UUID_1>` is escaped, so that replay can tell it from a placeholder.
  const pattern = new RegExp([ESCAPE, ...originals.keys(), ...sourcesOf(placeholders.keys())].join('|'), 'g');
  const used = new Set<string>();
  const reply = mapStrings(plain, (text) =>
    text.replace(pattern, (found) => {
      const placeholder = placeholders.get(found);
      if (placeholder) used.add(placeholder);
      return placeholder ?? ESCAPE + found.slice(1);
    }),
  );
  return { reply: used.size > 0 ? reply : plain, restore: [...used].sort() };
}

/** Matches whole paths and IDs: /tmp/app leaves /srv/tmp/app and /tmp/app-backup alone. */
function sourcesOf(originals: Iterable<string>): string[] {
  return [...originals]
    .sort((a, b) => b.length - a.length)
    .map((text) =>
      text.includes('/')
        ? String.raw`(?<=^|[^\w.-]|\\[nt])${escapeRegExp(text)}(?![\w-]|\.\w)`
        : String.raw`${text.length < 8 ? String.raw`(?<![A-Za-z\d])` : ''}${escapeRegExp(text)}(?![A-Za-z\d])`,
    );
}

/** A path names no index, so that a long list gives one line, and no key that was itself masked. */
function changedPaths(plain: unknown, safe: unknown, path: Path): string[] {
  if (plain === safe) return [];
  if (typeof plain !== 'object' || typeof safe !== 'object')
    return [formatPath(path).replace(/\[\d+\]/g, '[*]')];
  return Object.entries(safe!).flatMap(([key, member]) =>
    changedPaths((plain as JsonObject)[key], member, [...path, Array.isArray(safe) ? Number(key) : key]),
  );
}
