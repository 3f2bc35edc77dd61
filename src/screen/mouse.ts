import stringWidth from 'string-width';
import { GaveUp } from './driver/lane.js';
import type { Cell, Picture, Target } from './screen.js';
import type { Modes } from './terminal/modes.js';

export type MouseEvent = 'press' | 'release' | 'up' | 'down';

const buttons: Record<MouseEvent, number> = { press: 0, release: 3, up: 64, down: 65 };
/** The terminal has no pixels, so an app that asks for them gets the middle of a cell of this size. */
const cellPixels = { width: 10, height: 20 };

/** What a terminal sends for the left button or the wheel, or `undefined` if the app has not asked for this event. */
export function encodeMouse(event: MouseEvent, cell: Cell, modes: Modes): string | Buffer | undefined {
  const { mouse, mouseEncoding } = modes;
  if (mouse === 'off' || (mouse === 'presses' && event !== 'press')) return undefined;
  const [button, x, y] = [buttons[event], cell.x + 1, cell.y + 1];
  if (mouseEncoding === 'urxvt') return `\x1b[${button + 32};${x};${y}M`;
  if (mouseEncoding === 'sgr' || mouseEncoding === 'pixels') {
    const at =
      mouseEncoding === 'sgr' ? [x, y] : [(x - 0.5) * cellPixels.width, (y - 0.5) * cellPixels.height];
    return event === 'release' ? `\x1b[<0;${at.join(';')}m` : `\x1b[<${button};${at.join(';')}M`;
  }
  const most = mouseEncoding === 'utf8' ? 2015 : 223;
  if (x > most || y > most)
    throw new GaveUp(
      `failed: the app's mouse protocol reaches only the first ${most} columns and rows. Mode 1006 has no such limit.`,
    );
  const report = `\x1b[M${String.fromCharCode(button + 32, x + 32, y + 32)}`;
  return mouseEncoding === 'utf8' ? report : Buffer.from(report, 'latin1');
}

/** The target as a step's name shows it. It throws for what is no target. */
export function describeTarget(caller: string, target: Target): string {
  if (typeof target === 'string' && target !== '') return JSON.stringify(target);
  const { x, y } = Object(target) as Cell;
  if (Number.isInteger(x) && Number.isInteger(y)) return `{ x: ${x}, y: ${y} }`;
  throw new TypeError(
    `${caller} needs text or a cell such as { x: 0, y: 0 }, not ${JSON.stringify(target)}.`,
  );
}

/** The cell to point at. Text has to be in the viewport just once, and its first cell is taken. */
export function locate(target: Target, picture: Picture): Cell {
  if (typeof target !== 'string') {
    const { x, y } = target;
    if (x >= 0 && y >= 0 && x < picture.columns && y < picture.rows) return { x, y };
    throw new GaveUp('failed: that cell is outside the terminal. x and y count from 0.');
  }
  const cells = picture.viewport.split('\n').flatMap((row, y) => {
    const found: Cell[] = [];
    for (let at = row.indexOf(target); at !== -1; at = row.indexOf(target, at + target.length))
      found.push({ x: stringWidth(row.slice(0, at)), y });
    return found;
  });
  if (cells.length === 1) return cells[0] as Cell;
  if (cells.length === 0) throw new GaveUp('failed: no row of the viewport has that text.');
  const listed = cells.slice(0, 10).map((cell) => describeTarget('', cell));
  throw new GaveUp(
    `failed: the viewport has that text ${cells.length} times. Pass more of it, or a cell: ${listed.join(', ')}.`,
  );
}
