import { counted } from '../../messages/plural.js';
import { type Markup, markup } from '../markup.js';
import { type Cell, cellsOf, isTooLarge } from '../picture/cells.js';
import { compareFrames, type Row, type RowComparison, type StepComparison } from '../picture/comparison.js';
import { widest } from '../picture/drawing.js';
import { spellOut } from '../picture/spell-out.js';
import { type Mark, picture, TOO_LARGE } from './picture.js';
import { type Entry, type Step, stepper } from './shell.js';

/** Expected and actual side by side, for each step. */
export function frameChange(expected: string | undefined, actual: string): Pick<Entry, 'tag' | 'body'> {
  if (isTooLarge(expected ?? '') || isTooLarge(actual)) return { body: TOO_LARGE };
  const steps = compareFrames(expected, actual);
  const spelling = spellOut(steps);
  const words =
    spelling &&
    markup`<div class="spelling"><p>${spelling.headline}</p><pre>${spelling.lines.join('\n')}</pre></div>`;
  return {
    tag: expected === undefined ? 'new' : (spelling?.tag ?? measure(steps)),
    body: [stepper(steps.map(toStep)), words],
  };
}

/** A frame with more rows than this shows only those near a change. */
const TALL = 60;
const CONTEXT = 6;

function measure(steps: StepComparison[]): string {
  if (steps.length > 1) return `${steps.filter((step) => step.changed).length} of ${steps.length} steps`;
  return counted(steps[0]!.rows.filter((row) => row.changed).length, 'row');
}

function toStep(step: StepComparison): Step {
  const { expectedTitle: before, actualTitle: after } = step;
  const title = before && after && before !== after ? `${before} → ${after}` : (after ?? before!);
  const note = before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
  return { title, note: step.changed ? note : undefined, body: sideBySide(step) };
}

function sideBySide(step: StepComparison): Markup {
  const rows = step.changed ? fold(step.rows) : step.rows;
  const [expected, actual] = [gridOf(rows, 'expected'), gridOf(rows, 'actual')];
  const columns = Math.max(widest(expected), widest(actual));
  const height = Math.max(expected.length, actual.length);
  if (!step.changed)
    return markup`<div class="pair"><figure><figcaption>Unchanged</figcaption>${picture(actual, columns, height)}</figure></div>`;

  const figure = (side: Side, grid: Cell[][], caption: string): Markup => {
    const marks = expected.length > 0 && actual.length > 0 ? marksOf(rows, side, columns) : [];
    const absent = side === 'expected' ? 'Nothing is stored yet.' : 'This step is gone.';
    const body =
      grid.length > 0 ? picture(grid, columns, height, marks) : markup`<p class="absent">${absent}</p>`;
    return markup`<figure class="${side}"><figcaption>${caption}</figcaption>${body}</figure>`;
  };
  return markup`<div class="pair">${figure('expected', expected, '− Expected')}${figure('actual', actual, '+ Actual')}</div>`;
}

type Side = 'expected' | 'actual';

function gridOf(rows: RowComparison[], side: Side): Cell[][] {
  return rows.flatMap((row) => (row[side] ? [cellsOf(row[side])] : []));
}

function marksOf(rows: RowComparison[], side: Side, width: number): Mark[] {
  return rows
    .filter((row) => row[side])
    .flatMap(({ expected, actual, marks }, row) =>
      (expected && actual ? marks[side] : [{ start: 0, end: width }]).map((span) => ({ row, ...span })),
    );
}

function fold(rows: RowComparison[]): RowComparison[] {
  if (rows.length <= TALL) return rows;
  const kept: RowComparison[] = [];
  for (let start = 0, end; start < rows.length; start = end + 1) {
    for (end = start; rows[end]?.changed === false;) end++;
    const [from, to] = [start === 0 ? 0 : start + CONTEXT, end === rows.length ? end : end - CONTEXT];
    if (to - from > 1)
      kept.push(...rows.slice(start, from), foldedRow(to - from), ...rows.slice(to, end + 1));
    else kept.push(...rows.slice(start, end + 1));
  }
  return kept;
}

function foldedRow(count: number): RowComparison {
  const text = `... ${count} unchanged rows`;
  const row: Row = {
    text,
    number: 0,
    runs: [{ start: 0, end: text.length, style: { dim: true, italic: true } }],
  };
  return { expected: row, actual: row, marks: { expected: [], actual: [] }, changed: false };
}
