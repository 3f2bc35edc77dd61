import stripAnsi from 'strip-ansi';

/**
 * Turns terminal text, such as ink-testing-library's `lastFrame()`, into a frame. A frame has no escapes,
 * trailing spaces or final newline.
 */
export function normalizeFrame(text: string | undefined): string {
  if (typeof text !== 'string') throw new TypeError('normalizeFrame got no text: nothing has rendered yet.');
  return joinRows(stripAnsi(text).split(/\r?\n/).map(trimRow));
}

/** Only spaces go: a no-break or an ideographic space is content. */
export function trimRow(row: string): string {
  let end = row.length;
  while (row[end - 1] === ' ') end--;
  return row.slice(0, end);
}

export function joinRows(rows: readonly string[]): string {
  return rows.slice(0, rows.findLastIndex((row) => row !== '') + 1).join('\n');
}

/** The part of the frame that has scrolled out of the viewport. */
export function textAbove({ frame, viewport }: { frame: string; viewport: string }): string {
  return frame.slice(0, frame.length - viewport.length);
}
