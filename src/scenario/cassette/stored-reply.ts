import { isUtf8 } from 'node:buffer';
import { createParser } from 'eventsource-parser';
import { mapStrings } from '../../json/map-strings.js';
import { escapeRegExp } from '../../json/regex.js';
import { kindOfHeader } from '../../secrets/names.js';
import type { Secrets } from '../../secrets/secrets.js';
import type { HttpReply, ServerEvent } from '../replies.js';
import { joinSplitValues } from './deltas.js';
import type { Entry, StoredReply } from './file.js';

/** An upstream's answer, after decompression. */
export interface RawReply {
  status: number;
  headers: Record<string, string | string[]>;
  bytes: Buffer;
}

export function isEventStream(headers: RawReply['headers']): boolean {
  return /^text\/event-stream/i.test(String(headers['content-type']));
}

/** The reply without credentials, and with placeholders for what it repeats of `originals`. */
export function storeReply(
  raw: RawReply,
  originals: Map<string, string>,
  credentials: Secrets,
): Pick<Entry, 'reply' | 'restore'> {
  const headers = Object.entries(raw.headers).filter(([name]) => name !== 'date' && !kindOfHeader(name));
  const head = { status: raw.status, headers: Object.fromEntries(headers) };
  const isBinary = !isEventStream(raw.headers) && !isUtf8(raw.bytes);
  const text = isBinary ? '' : raw.bytes.toString();
  // If the reply has a placeholder's text already, replay could not tell the two apart.
  const usable = [...originals].filter(([placeholder]) => !text.includes(placeholder));
  const placeholders = new Map(usable.map(([placeholder, original]) => [original, placeholder]));

  let reply: StoredReply = head;
  if (isEventStream(raw.headers)) {
    const replaced = [...placeholders.keys(), ...credentials.known.spellings];
    const events = joinSplitValues(parseEvents(text), replaced);
    reply = { ...head, events: events.map((event) => ({ ...event, data: readable(event.data as string) })) };
  } else if (text !== '') reply = { ...head, body: readable(text) };

  const restore = new Set<string>();
  const pattern = new RegExp(anyOf(placeholders.keys()), 'g');
  reply = mapStrings(credentials.value(reply), (string) =>
    string.replace(pattern, (original) => {
      restore.add(placeholders.get(original)!);
      return placeholders.get(original)!;
    }),
  );
  if (isBinary) {
    const masked = credentials.known.mask(raw.bytes.toString('latin1'));
    reply.base64 = Buffer.from(masked, 'latin1').toString('base64');
  }
  return { reply, ...(restore.size > 0 && { restore: [...restore].sort() }) };
}

/** The reply with this run's paths and IDs in it. */
export function restoreReply({ reply, restore }: Entry, originals: Map<string, string>): HttpReply {
  const { base64, ...rest } = reply;
  const put = (placeholder: string): string =>
    (restore!.includes(placeholder) && originals.get(placeholder)) || placeholder;
  const restored = restore
    ? mapStrings(rest, (text) => (text.includes('<') ? text.replace(/<\w+>/g, put) : text))
    : rest;
  return base64 === undefined ? restored : { ...restored, body: Buffer.from(base64, 'base64') };
}

function parseEvents(text: string): ServerEvent[] {
  const events: ServerEvent[] = [];
  createParser({
    onEvent: ({ event, id, data }) => void events.push({ event, id, data }),
    onComment: (comment) => void events.push({ comment }),
    onRetry: (retry) => void events.push({ retry }),
  }).feed(text);
  return events;
}

/** JSON is stored as JSON only if writing it again gives the same bytes. */
function readable(text: string | undefined): unknown {
  try {
    const value: unknown = JSON.parse(text ?? '');
    return typeof value === 'object' && JSON.stringify(value) === text ? value : text;
  } catch {
    return text;
  }
}

/** Matches whole paths and IDs: /tmp/app leaves /srv/tmp/app and /tmp/app-backup alone. */
function anyOf(originals: Iterable<string>): string {
  const sources = [...originals]
    .sort((a, b) => b.length - a.length)
    .map((text) =>
      text.includes('/')
        ? String.raw`(?<=^|[^\w.-]|\\[nt])${escapeRegExp(text)}(?![\w-]|\.\w)`
        : String.raw`${escapeRegExp(text)}(?![A-Za-z\d])`,
    );
  return sources.join('|') || '(?!)';
}
