import stringWidth from 'string-width';
import { listSome } from '../../messages/list-some.js';
import { counted } from '../../messages/plural.js';
import { quoteText } from '../../messages/visible.js';
import { drawFrame, type MarkedCells } from '../draw-frame.js';
import { howToAllow } from '../driver/checks.js';
import { inspect } from '../inspection.js';
import type { Picture } from '../screen.js';
import { measureContent } from './content-size.js';
import type { LayoutFault } from './faults.js';
import { findSheet, type WrittenRow, writtenRows } from './frame-rows.js';
import type { LostText } from './lost-text.js';

/** The frame with its faults marked, what each of them is, and the size that would do. */
export function describeLayoutFaults(picture: Picture, faults: readonly LayoutFault[]): string {
  const { frame, viewport, columns, rows, overflow } = picture;
  const written = writtenRows(picture);
  const lostText = faults.filter((fault) => 'lost' in fault);
  const firstVisible = frame.split('\n').length - viewport.split('\n').length;
  const wrapped = new Set(overflow.wrapped);
  const margin = (row: number): string | undefined => {
    if (wrapped.has(row)) return '>';
    return row < firstVisible && row >= firstVisible - overflow.above ? '^' : undefined;
  };
  const { marks, rowOf } = placeOnFrame(lostText, written, columns);
  const lines = [
    ...faults.flatMap((fault) => ('lost' in fault ? [] : [describeOverflow(fault, picture)])),
    ...listSome(lostText.map((lost) => describeLostText(lost, rowOf.get(lost)))),
  ];
  return [
    `The screen does not fit ${columns}×${rows}.`,
    drawFrame(picture, margin, marks),
    lines.join('\n'),
    adviseSize(picture, written, faults),
    lostText.some(lacksLastCell) &&
      'Where two texts in a row share one cell, Ink has shrunk both. Put the first in <Box flexShrink={0}>.',
    lostText.some(({ kind }) => kind === 'clipped') && howToAllow('clipping'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function describeOverflow(fault: Exclude<LayoutFault, LostText>, { columns, rows }: Picture): string {
  if (fault.kind === 'too-tall')
    return `^ ${fault.above === 1 ? '1 row has' : `${fault.above} rows have`} scrolled off the top.`;
  if (fault.kind === 'wipes-scrollback') {
    return (
      `The live area fills the terminal, so this version of Ink repaints it by wiping the screen and the scrollback. ` +
      `Keep it under ${counted(rows, 'row')}, or use the alternate screen.`
    );
  }
  const listed = fault.rows.slice(0, 10).map((row) => row + 1);
  const subject =
    fault.rows.length === 1
      ? `Row ${listed[0]} is`
      : `Rows ${listed.join(', ')}${fault.rows.length > 10 ? ', …' : ''} are`;
  return `> ${subject} wider than ${columns} columns.`;
}

function describeLostText(
  { kind, text, lost, components, cover }: LostText,
  row: number | undefined,
): string {
  const part = lost === text ? quoteText(text) : `${quoteText(lost)} of ${quoteText(text)}`;
  const owner = components
    .slice(-3)
    .map((name) => `<${name}>`)
    .join(' › ');
  const over =
    cover === undefined ? 'a border or a background' : cover === '' ? 'blank text' : quoteText(cover);
  const fate = {
    overdrawn: `is drawn over by ${over}`,
    squeezed: `is squeezed away${cover ? `, under ${over}` : ''}`,
    clipped: 'is cut off by its box',
    'on-border': 'runs into a border',
  }[kind];
  return `${row === undefined ? 'Off the screen' : `Row ${row + 1}`}: ${part}${owner && `, in ${owner},`} ${fate}.`;
}

function lacksLastCell({ kind, text, lost, xs, cover }: LostText): boolean {
  return kind === 'overdrawn' && xs.length === 1 && text.endsWith(lost) && cover !== undefined;
}

function placeOnFrame(
  lostText: readonly LostText[],
  written: readonly WrittenRow[],
  columns: number,
): { marks: MarkedCells; rowOf: Map<LostText, number> } {
  const [marks, rowOf]: [MarkedCells, Map<LostText, number>] = [new Map(), new Map()];
  const starts = new Map<string, number | undefined>();
  for (const lost of lostText) {
    // Each search goes through the frame, and a long log could need thousands.
    if (!starts.has(lost.sheet) && (starts.size < 20 || !lost.isStatic))
      starts.set(lost.sheet, findSheet(written, lost.sheet));
    const start = starts.get(lost.sheet);
    if (start === undefined) continue;
    const index = start + lost.y;
    // Blank rows at the end are not part of the frame.
    const first = written[index]?.first ?? written.at(-1)!.last + 1 + index - written.length;
    rowOf.set(lost, first);
    for (const x of lost.xs) {
      const row = first + Math.floor(x / columns);
      marks.set(row, (marks.get(row) ?? new Set<number>()).add(x % columns));
    }
  }
  return { marks, rowOf };
}

function adviseSize(
  picture: Picture,
  written: readonly WrittenRow[],
  faults: readonly LayoutFault[],
): string {
  const { columns, rows, overflow } = picture;
  const inspection = inspect(picture);
  const area = inspection.readArea();
  const frameRows = picture.frame.split('\n');
  const widest = written.reduce(
    (most, { first, last }) => Math.max(most, (last - first) * columns + stringWidth(frameRows[last]!)),
    columns,
  );
  const tallest = rows + overflow.above;
  if (faults.every((fault) => !('lost' in fault)))
    return `As it is, it would fit ${widest}×${tallest + (area.wipesScrollback ? 1 : 0)}.`;
  const live = area.layout?.live;
  if (!live || faults.every((fault) => !('lost' in fault) || fault.isStatic)) return '';

  const content = measureContent(live, inspection.allow.includes('clipping'));
  const [moreColumns, moreRows] = [content.columns - columns, content.rows - area.height];
  const needs = [
    moreColumns > 0 && `${content.columns} columns and has ${columns}`,
    moreRows > 0 && `${counted(content.rows, 'row')} and has ${area.height}`,
  ].filter(Boolean);
  if (needs.length === 0)
    return 'The terminal has room for this text, so a box is too small or out of place.';
  const shortage = `The content needs ${needs.join(', and ')}.`;
  if (moreColumns <= 0 && content.rows < rows)
    return `${shortage} It would fit ${columns}×${rows} if its box were higher.`;
  const size = `${Math.max(widest, content.columns)}×${tallest + Math.max(0, moreRows)}`;
  return `${shortage} If its boxes grow with the terminal, the text would fit ${size}.`;
}
