import { extname } from 'node:path';
import { canonicalJson } from '../../json/canonical.js';
import { parseIfJson } from '../../json/exact.js';
import type { Located } from '../redact/stream-rules.js';
import { isTemplate } from './placeholders.js';

/** A line of a golden, with its bytes, which an update keeps if the line still matches. */
export interface GoldenLine extends Located {
  /** Without its line ending. */
  text: string;
  /** How many blank lines stand before it. */
  gap: number;
}

/** The lines that are not blank. One that is not JSON has `undefined` for its event. */
export function parseGolden(golden: string): GoldenLine[] {
  const lines: GoldenLine[] = [];
  for (const [at, text] of splitLines(golden).entries()) {
    if (text.trim() !== '')
      lines.push({ event: parseIfJson(text), line: at + 1, text, gap: at - (lines.at(-1)?.line ?? 0) });
  }
  return lines;
}

/** Files that were joined have a byte order mark at the start of each part. */
export function splitLines(golden: string): string[] {
  const text = golden.includes('\uFEFF') ? golden.replace(/(?<=^|\n)\uFEFF/g, '') : golden;
  return text.split(text.includes('\r') ? /\r?\n/ : '\n');
}

/** The lines as a file, with the byte order mark and the line ending of the one that it replaces. */
export function joinLines(lines: Pick<GoldenLine, 'text' | 'gap'>[], earlier: string): string {
  const ending = earlier.includes('\r\n') ? '\r\n' : '\n';
  const body = lines.map(({ text, gap }) => ending.repeat(gap) + text + ending).join('');
  return earlier[0] === '\uFEFF' ? `\uFEFF${body}` : body;
}

/**
 * Whether a file may be overwritten as a golden. With a stream's ending, it may hold a slip of the hand or the
 * markers of a merge. Under another name, such as `package.json`, it has to look as if inkproof wrote it.
 */
export function isGolden(path: string, text: string): boolean {
  const lines = parseGolden(text).filter((line) => !/^(?:<{7}|={7}|>{7}|\|{7})(?: |$)/.test(line.text));
  const ending = extname(path).toLowerCase();
  if (lines.length === 0) return true;
  if (ending === '.ndjson' || ending === '.jsonl') {
    const events = lines.filter((line) => line.event !== undefined || line.text.startsWith('{"'));
    return events.length * 2 > lines.length;
  }
  if (lines.some(({ event }) => typeof event !== 'object')) return false;
  if (lines.some((line) => isTemplate(line.text))) return true;
  // One line in a `.json` file is an ordinary JSON document.
  return (
    (ending !== '.json' || lines.length > 1) && lines.every((line) => canonicalJson(line.event) === line.text)
  );
}
