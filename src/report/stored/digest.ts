import { createHash } from 'node:crypto';

/** A short name for a text, which is the same with either kind of line ending. */
export function digest(text: string): string {
  return createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('hex').slice(0, 12);
}
