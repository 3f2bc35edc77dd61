import type { Picture } from './screen.js';

export interface Failure {
  /** What was sought and the likely cause, such as `waitFor("Done") gave up: the app has exited.` */
  headline: string;
  picture: Pick<Picture, 'frame' | 'columns' | 'rows'>;
  /** Each key by its name, and typed or pasted text in quotes. */
  keys: readonly string[];
  /** Further lines, such as what was pending. Default: none. */
  notes?: readonly string[];
  cause?: unknown;
}

/** Call it at the top of a step, before any `await`: the failure then points at the test's own line. */
export function rememberCaller(step: (...args: never[]) => unknown): (failure: Failure) => Error {
  const caller: { stack?: string } = {};
  Error.captureStackTrace(caller, step);
  return ({ headline, picture, keys, notes = [], cause }) => {
    const recent = keys.length > 40 ? [`… ${keys.length - 40} more`, ...keys.slice(-40)] : keys;
    const lines = [`Keys sent: ${recent.join(', ') || 'none'}`, ...notes];
    if (cause instanceof Error) lines.push(`The callback last threw: ${cause.message}`);
    const error = new Error(
      [headline, drawFrame(picture), lines.join('\n')].join('\n\n'),
      cause === undefined ? {} : { cause },
    );
    error.stack = `Error: ${error.message}${caller.stack?.replace(/^.*/, '') ?? ''}`;
    return error;
  };
}

/** The frame's last rows in a box. `mark` gives a row's margin note. */
export function drawFrame(
  picture: Failure['picture'],
  mark: (row: number) => string | undefined = () => undefined,
): string {
  const rows = picture.frame.split('\n').map((row, y) => `${mark(y) ?? ' '} │ ${row}`.trimEnd());
  const most = Math.max(60, picture.rows);
  if (rows.length > most) rows.splice(0, rows.length - most, `  │ … ${rows.length - most} earlier rows`);
  const width = Math.min(picture.columns, 60) + 2;
  return [
    `  ┌${`─ ${picture.columns}×${picture.rows} `.padEnd(width, '─')}`,
    ...rows,
    `  └${'─'.repeat(width)}`,
  ].join('\n');
}
