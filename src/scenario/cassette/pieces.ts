import { createParser } from 'eventsource-parser';
import { formatEvent } from '../http/reply.js';
import type { ServerEvent } from '../replies.js';
import { joinSplitValues, type ValuesIn } from './deltas.js';

/** The text of each server-sent event, with every byte kept, and with no value cut between two of them. */
export function splitEvents(text: string, valuesIn: ValuesIn): string[] {
  const blocks = text.split(/(?<=\n\n|\n\r\n|\r\r)(?![\r\n])/).filter((block) => block !== '');
  const parts = blocks.map(
    (block) => /^([^]*?^data: ?)([^\r\n]*)([^]*)/m.exec(block)?.slice(1) ?? [block, '', ''],
  );
  const data = joinSplitValues(
    parts.map(([, own]) => own!),
    valuesIn,
  );
  return parts.map(([before, , after], at) => before! + data[at]! + after!);
}

/** The event's fields, if writing those again gives the same bytes, and otherwise its text. */
export function readableEvent(block: string): ServerEvent | string {
  let parsed: ServerEvent = {};
  createParser({
    onEvent: ({ event, id, data }) => void (parsed = { ...parsed, event, id, data: readable(data) }),
    onComment: (comment) => void (parsed = { ...parsed, comment }),
    onRetry: (retry) => void (parsed = { ...parsed, retry }),
  }).feed(block);
  return Object.keys(parsed).length > 0 && formatEvent(parsed) === block ? parsed : block;
}

/** JSON is stored as JSON only if writing it again gives the same bytes. */
export function readable(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && JSON.stringify(value) === text ? value : text;
  } catch {
    return text;
  }
}
