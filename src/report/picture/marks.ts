import { align, byKey } from '../../ndjson/diff/align.js';
import { formatStyle } from '../../screen/formats/styled.js';
import { BLANK, type Cell } from './cells.js';

/** The columns from `start` up to `end`, from 0. An empty span is the place of something that only the other side has. */
export interface Span {
  start: number;
  end: number;
}

export type Side = 'expected' | 'actual';
export type Marks = Record<Side, Span[]>;

/**
 * What differs between two rows. Words are paired first, so text that only moved along behind a longer or
 * shorter word is not marked. Nor is the padding that makes up for that word's length.
 */
export function markDifferences(expected: readonly Cell[], actual: readonly Cell[]): Marks {
  const found: Difference[][] = [];
  let padding: Difference[] = [];
  let hasNewWords = false;
  for (const [a, b] of pairStretches(expected, actual)) {
    if (isReplaced(a, b)) {
      hasNewWords = true;
      found.push(compareReplaced(a, b));
    } else {
      const shared = Math.min(a.cells.length, b.cells.length);
      found.push(compareCells(a, b, shared));
      if (a.cells.length !== b.cells.length)
        padding.push({ expected: spanOf(cut(a, shared)), actual: spanOf(cut(b, shared)) });
    }
    // From here on the two rows are in step again.
    if (spanOf(a).end === spanOf(b).end) {
      if (!hasNewWords) found.push(padding);
      [padding, hasNewWords] = [[], false];
    }
  }
  const all = [...found, padding].flat();
  const spansOf = (side: Side): Span[] => joinSpans(all.flatMap((one) => one[side] ?? []));
  return { expected: spansOf('expected'), actual: spansOf('actual') };
}

/** In order, and with near neighbours joined, since a cell or two that match by chance would cut a word into pieces. */
export function joinSpans(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start - last.end <= 2) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

type Difference = Partial<Record<Side, Span>>;

/** Some cells of a row, and the column of the first. */
interface Stretch {
  start: number;
  cells: readonly Cell[];
}

/** Cuts both rows into the words that they share, and what lies between those. */
function pairStretches(expected: readonly Cell[], actual: readonly Cell[]): [Stretch, Stretch][] {
  const [before, after] = [
    { start: 0, cells: expected },
    { start: 0, cells: actual },
  ];
  const [ours, theirs] = [wordsOf(before), wordsOf(after)];
  const pairs: [Stretch, Stretch][] = [];
  let [x, y] = [0, 0];
  for (const [i, j] of align(ours.length, theirs.length, [byKey(ours.map(keyOf), theirs.map(keyOf))])) {
    const [a, b] = [ours[i]!, theirs[j]!];
    pairs.push([cut(before, x, a.start), cut(after, y, b.start)], [a, b]);
    [x, y] = [spanOf(a).end, spanOf(b).end];
  }
  pairs.push([cut(before, x), cut(after, y)]);
  return pairs;
}

/** A word is a run of letters and digits, a run of one character that draws a line or a bar, or any other character. */
function wordsOf(stretch: Stretch): Stretch[] {
  const { cells } = stretch;
  // Scripts with wide characters have no spaces between their words.
  const isLetter = (x: number): boolean =>
    /^[\p{L}\p{N}]/u.test(cells[x]?.text ?? '') && cells[x + 1]?.text !== '';
  const words: Stretch[] = [];
  for (let start = 0, end; start < cells.length; start = end) {
    const { text } = cells[start]!;
    end = start + 1;
    if (isLetter(start)) while (isLetter(end)) end++;
    else if (/^[─-▟]$/.test(text)) while (cells[end]?.text === text) end++;
    else if (cells[end]?.text === '') end++;
    if (text !== ' ') words.push(cut(stretch, start, end));
  }
  return words;
}

/** A border is the same border at any length, since it pads a title as spaces do. */
function keyOf({ cells }: Stretch): string {
  return /^[─-╿]$/.test(cells[0]!.text) ? cells[0]!.text : cells.map(({ text }) => text).join('');
}

function isReplaced(a: Stretch, b: Stretch): boolean {
  const [ours, theirs] = [a, b].map((stretch) => wordsOf(stretch).map(keyOf).join(' '));
  return ours !== theirs;
}

function compareReplaced(a: Stretch, b: Stretch): Difference[] {
  const [ours, theirs] = [trim(a), trim(b)];
  const isSameSize = a.cells.length === b.cells.length;
  if (isSameSize && (ours.cells.length === 0 || theirs.cells.length === 0)) return compareCells(a, b);
  const words =
    ours.cells.length === theirs.cells.length
      ? compareCells(ours, theirs)
      : [
          ...markWords(ours).map((expected) => ({ expected })),
          ...markWords(theirs).map((actual) => ({ actual })),
        ];
  // The spaces on either side may have a new style.
  const [left, right] = [
    Math.min(ours.start - a.start, theirs.start - b.start),
    Math.min(spanOf(a).end - spanOf(ours).end, spanOf(b).end - spanOf(theirs).end),
  ];
  const tail = (stretch: Stretch): Stretch => cut(stretch, stretch.cells.length - right);
  return [...words, ...compareCells(a, b, left), ...compareCells(tail(a), tail(b))];
}

function markWords(stretch: Stretch): Span[] {
  return (stretch.cells.length > 0 ? wordsOf(stretch) : [stretch]).map(spanOf);
}

function compareCells(a: Stretch, b: Stretch, length = a.cells.length): Difference[] {
  const found: Difference[] = [];
  let differed = false;
  for (let x = 0; x < length; x++) {
    const [ours, theirs] = [a.cells[x] ?? BLANK, b.cells[x] ?? BLANK];
    const isRightHalf: boolean = differed && (ours.text === '' || theirs.text === '');
    const isRestyled = ours.style !== theirs.style && formatStyle(ours.style) !== formatStyle(theirs.style);
    differed = ours.text !== theirs.text || isRestyled || isRightHalf;
    if (differed) found.push({ expected: spanOf(cut(a, x, x + 1)), actual: spanOf(cut(b, x, x + 1)) });
  }
  return found;
}

/** Removes the spaces at both ends. If there are only spaces, it gives an empty stretch just after the first. */
function trim(stretch: Stretch): Stretch {
  const isInk = ({ text }: Cell): boolean => text !== ' ';
  const first = stretch.cells.findIndex(isInk);
  const place = Math.min(1, stretch.cells.length);
  return first < 0 ? cut(stretch, place, place) : cut(stretch, first, stretch.cells.findLastIndex(isInk) + 1);
}

function cut({ start, cells }: Stretch, from: number, to?: number): Stretch {
  return { start: start + from, cells: cells.slice(from, to) };
}

function spanOf({ start, cells }: Stretch): Span {
  return { start, end: start + cells.length };
}
