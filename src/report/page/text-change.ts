import { counted } from '../../messages/plural.js';
import { type Content, type Markup, markup } from '../markup.js';
import { type Cell, cellsOf, isTooLarge } from '../picture/cells.js';
import { compareTexts, type RowComparison } from '../picture/comparison.js';
import type { Span } from '../picture/marks.js';
import { CAPTIONS, describeChange, foldButton, groupRows } from './change.js';
import { TOO_LARGE } from './picture.js';
import type { Drawn } from './shell.js';

/** Plain text side by side. Its lines wrap, where the rows of a frame scroll. */
export function textChange(expected: string | undefined, actual: string | undefined): Drawn {
  if (isTooLarge(expected ?? '') || isTooLarge(actual ?? '')) return { body: TOO_LARGE };
  const steps = compareTexts(expected, actual);
  const groups = groupRows(steps[0]!.rows).map(({ rows, isFolded }) =>
    isFolded
      ? foldedRows(counted(rows.length, 'unchanged line'), 2, rows.map(line))
      : markup`<tbody>${rows.map(line)}</tbody>`,
  );
  const { tag, body } = describeChange(steps);
  return {
    tag,
    body: [markup`<table class="lines"><thead><tr>${SIDE_HEADINGS}</tr></thead>${groups}</table>`, body],
  };
}

export const SIDE_HEADINGS = Object.entries(CAPTIONS).map(
  ([side, caption]) => markup`<th scope="col" class="${side}">${caption}</th>`,
);

/** Rows of a table that a button shows. */
export function foldedRows(what: string, columns: number, rows: Content): Markup {
  return markup`<tbody class="fold"><tr><td colspan="${columns}">${foldButton(what)}</td></tr></tbody>
    <tbody class="folded" hidden>${rows}</tbody>`;
}

/** A line with its marks. The middle of a long stretch is folded, so that every mark is near the next. */
export function markedText(cells: readonly Cell[], marks: readonly Span[]): Content {
  const between = (start: number, end?: number): Content => shorten(cells.slice(start, end));
  return [
    marks.map(({ start, end }, at) => [
      between(marks[at - 1]?.end ?? 0, start),
      markup`<mark>${between(start, end)}</mark>`,
    ]),
    between(marks.at(-1)?.end ?? 0),
  ];
}

/** How many cells are kept at each end of a long stretch. */
const KEPT = 150;

function shorten(cells: readonly Cell[]): Content {
  const textOf = (start: number, end?: number): string =>
    cells
      .slice(start, end)
      .map(({ text }) => text)
      .join('');
  if (cells.length <= 4 * KEPT) return textOf(0);
  const middle = textOf(KEPT, -KEPT);
  const button = foldButton(`${middle.length.toLocaleString('en')} more characters`);
  return markup`${textOf(0, KEPT)}<span class="fold">${button}</span><span class="folded" hidden>${middle}</span>${textOf(-KEPT)}`;
}

function line(row: RowComparison): Markup {
  const cells = (['expected', 'actual'] as const).map((side) =>
    row[side]
      ? markup`<td${row.changed && markup` class="${side}"`}>${markedText(cellsOf(row[side]), row.marks[side])}</td>`
      : markup`<td class="gap"></td>`,
  );
  return markup`<tr>${cells}</tr>`;
}
