import type { IBufferCell, IBufferLine } from '@xterm/headless';
import type { Members } from '../../host/members.js';
import { colorNames, formatStyle, type Style, type StyledRun } from '../formats/styled.js';

/** The styled stretches of one of xterm's rows. `linkOf` gives the target for one of xterm's link IDs. */
export function readRuns(
  line: IBufferLine,
  scratch: IBufferCell,
  linkOf: (id: number) => string | undefined,
): StyledRun[] {
  const runs: StyledRun[] = [];
  let lastWords = '';
  let visibleEnd = 0;
  for (let x = 0; x < line.length; x++) {
    const cell = line.getCell(x, scratch) as InternalCell;
    const style = cell.isAttributeDefault() ? {} : readStyle(cell, linkOf);
    const words = formatStyle(style);
    const isBlank = cell.getWidth() === 1 && (cell.getChars() === '' || cell.getChars() === ' ');
    if (!isBlank || showsOnBlank(style)) visibleEnd = x + 1;
    if (words !== '' && words === lastWords) (runs.at(-1) as StyledRun).end++;
    else if (words !== '') runs.push({ start: x, end: x + 1, style });
    lastWords = words;
  }
  // Trailing spaces that are only bold or red look like no spaces at all.
  return runs
    .filter(({ start }) => start < visibleEnd)
    .map((run) => ({ ...run, end: Math.min(run.end, visibleEnd) }));
}

/** xterm has no public way to read a link, and reports every link as underlined. */
interface InternalCell extends IBufferCell {
  fg: number;
  hasExtendedAttrs(): number;
  extended: { urlId: number };
}
export const cellMembers: Members = { number: ['fg', 'extended.urlId'], function: ['hasExtendedAttrs'] };
const UNDERLINE_BIT = 0x10000000;

function readStyle(cell: InternalCell, linkOf: (id: number) => string | undefined): Style {
  const style: Style = {};
  if (cell.isBold()) style.bold = true;
  if (cell.isDim()) style.dim = true;
  if (cell.isItalic()) style.italic = true;
  if (cell.fg & UNDERLINE_BIT) style.underline = true;
  if (cell.isOverline()) style.overline = true;
  if (cell.isStrikethrough()) style.strikethrough = true;
  if (cell.isBlink()) style.blink = true;
  if (cell.isInverse()) style.inverse = true;
  if (cell.isInvisible()) style.hidden = true;
  if (!cell.isFgDefault()) style.color = nameColor(cell.getFgColor(), cell.isFgRGB());
  if (!cell.isBgDefault()) style.background = nameColor(cell.getBgColor(), cell.isBgRGB());
  const link = cell.hasExtendedAttrs() ? linkOf(cell.extended.urlId) : undefined;
  if (link) style.link = link;
  return style;
}

function nameColor(value: number, isRgb: boolean): string {
  return isRgb ? `#${value.toString(16).padStart(6, '0')}` : (colorNames[value] ?? `ansi256(${value})`);
}

function showsOnBlank(style: Style): boolean {
  return Boolean(
    style.background ??
    style.inverse ??
    style.underline ??
    style.overline ??
    style.strikethrough ??
    style.link,
  );
}
