import { counted } from '../../messages/plural.js';
import { type Content, type Markup, markup } from '../markup.js';
import { CELL } from '../picture/box-drawing.js';
import { cellsOf, isTooLarge } from '../picture/cells.js';
import { compareFrames, type RowComparison, type StepComparison } from '../picture/comparison.js';
import { PADDING, sizeOf, widest } from '../picture/drawing.js';
import { joinSpans, type Side, type Span } from '../picture/marks.js';
import { CAPTIONS, describeChange, foldButton, groupRows } from './change.js';
import { drawRows, picture, type PictureRow, terminal, TOO_LARGE } from './picture.js';
import { type Drawn, type Step, stepper } from './shell.js';

/** Expected and actual side by side, for each step. */
export function frameChange(expected: string | undefined, actual: string | undefined): Drawn {
  if (isTooLarge(expected ?? '') || isTooLarge(actual ?? '')) return { body: TOO_LARGE };
  const steps = compareFrames(expected, actual);
  // If no step differs, the stored form does, as in its line endings.
  const same = steps.some(({ changed }) => changed) ? 'Unchanged' : 'The same cells, stored differently';
  const absent: Record<Side, string> = {
    expected: expected === undefined ? 'Nothing is stored yet.' : 'This step is new.',
    actual: actual === undefined ? 'This frame is gone.' : 'This step is gone.',
  };
  const toStep = (step: StepComparison): Step => {
    const { expectedTitle: before, actualTitle: after } = step;
    const title = before && after && before !== after ? `${before} → ${after}` : (after ?? before!);
    const note = noteOf(step);
    if (note && note !== 'renamed') return { title, note, body: sideBySide(step.rows, absent) };
    const grid = step.rows.map((row) => cellsOf(row.actual!));
    const caption = note ? 'The same frame under a new title' : same;
    const body = markup`<div class="pair"><figure><figcaption>${caption}</figcaption>${picture(grid)}</figure></div>`;
    return { title, note, body };
  };
  const { tag, body } = describeChange(steps);
  return { tag: tag ?? countSteps(steps), body: [stepper(steps.map(toStep)), body] };
}

function noteOf({ expectedTitle, actualTitle, changed, rows }: StepComparison): Step['note'] {
  if (expectedTitle === undefined) return 'added';
  if (actualTitle === undefined) return 'removed';
  if (!changed) return undefined;
  return expectedTitle === actualTitle || rows.some((row) => row.changed) ? 'changed' : 'renamed';
}

/** Such as `1 step added, 2 changed`. */
function countSteps(steps: readonly StepComparison[]): string {
  const notes = steps.map(noteOf);
  return ['added', 'removed', 'changed', 'renamed']
    .map((word) => ({ word, count: notes.filter((note) => note === word).length }))
    .filter(({ count }) => count > 0)
    .map(({ word, count }, at) => `${at === 0 ? counted(count, 'step') : count} ${word}`)
    .join(', ');
}

/** Each row stands level with its counterpart, which also lets the overlay put one on the other. */
function sideBySide(rows: readonly RowComparison[], absent: Record<Side, string>): Markup {
  const has = (side: Side): boolean => rows.some((row) => row[side]);
  const isCompared = has('expected') && has('actual');
  const groups = groupRows(rows).map(({ rows, isFolded }) => ({
    isFolded,
    expected: rows.map((row) => pictureRow(row, 'expected', isCompared)),
    actual: rows.map((row) => pictureRow(row, 'actual', isCompared)),
  }));
  const drawn = groups.flatMap(({ expected, actual }) => [...expected, ...actual]);
  const columns = widest(drawn.map(({ cells }) => cells ?? []));

  const pane = (side: Side): Content =>
    groups.map(({ isFolded, [side]: rows }, at) => {
      const svg = drawRows(rows, columns, { isTop: at === 0, isBottom: at === groups.length - 1 });
      if (!isFolded) return svg;
      const button = foldButton(counted(rows.length, 'unchanged row'));
      return markup`<div class="fold">${button}</div><div class="folded" hidden>${svg}</div>`;
    });
  const figures = (['expected', 'actual'] as const).map((side) => {
    const body = has(side) ? terminal(columns, pane(side)) : markup`<p class="absent">${absent[side]}</p>`;
    return markup`<figure class="${side}"><figcaption>${CAPTIONS[side]}</figcaption>${body}</figure>`;
  });
  const places = placesOf(
    drawn.flatMap(({ marks }) => marks),
    columns,
  );
  return markup`<div class="pair" data-changes="${JSON.stringify(places)}">${figures}${places.length > 0 && FURTHER}</div>`;
}

/** The browser shows each of these while a change is out of view on that side. */
const FURTHER = markup`<p class="further"><button type="button" class="before" hidden>← Change</button>
  <button type="button" class="after" hidden>Change →</button></p>`;

function pictureRow(row: RowComparison, side: Side, isCompared: boolean): PictureRow {
  const cells = row[side] && cellsOf(row[side]);
  if (!cells || !isCompared) return { cells, marks: [] };
  if (row.expected && row.actual) return { cells, marks: row.marks[side] };
  const start = Math.max(
    0,
    cells.findIndex(({ text }) => text !== ' '),
  );
  return { cells, marks: [{ start, end: Math.max(cells.length, 1) }] };
}

/** Where the marks start and end, as shares of the picture's width, for the browser to scroll to. */
function placesOf(marks: readonly Span[], columns: number): [number, number][] {
  const { width } = sizeOf(columns, 0);
  const shareOf = (column: number): number => Number(((PADDING + column * CELL.width) / width).toFixed(5));
  // A long mark, as on an added row, counts by its start, so that it does not swallow the marks of other rows.
  const places = marks.map(({ start, end }) => ({ start, end: Math.min(end, start + 30) }));
  return joinSpans(places).map(({ start, end }) => [shareOf(start), shareOf(end)]);
}
