import { CELL } from '../../picture/box-drawing.js';
import { all } from './dom.js';
import { buttonOf, isHidden, reveal, stepOf, type Undo } from './reveal.js';

/** The elements whose text the filter searches. A phrase can't run from one into the next. */
export const SEARCHED =
  '.heading > *, .note, .steps button, .terminal, caption, tbody th, td, .spelling p, pre, .listed > summary, .listed li';

/** One letter can match thousands of times in a long log, and marks past these would only slow the typing. */
const MOST_MARKS = 500;

/** Marks what matches in a card, and opens what hides it. */
export function showMatches(article: Element, pattern: RegExp): Undo[] {
  const marks = all(SEARCHED, article).flatMap((element) => markMatches(element, pattern));
  const undos = marks.map(
    (mark): Undo =>
      () =>
        unmark(mark),
  );
  const highlight = (element: Element): void => {
    element.classList.add('match');
    undos.push(() => element.classList.remove('match'));
  };

  // A match in a step's title stands for the step.
  const targets = marks
    .filter((mark) => !mark.closest('.heading'))
    .map((mark) => (mark.closest('.steps') ? stepOf(mark.closest('button')!) : mark));
  for (const step of new Set(targets.flatMap((target) => target.closest('.step') ?? [])))
    highlight(buttonOf(step));
  // A route names another screen of the map, which is the one that is sought.
  const screens = targets.flatMap((one) =>
    one.closest('li:not(.fault)') ? [] : (one.closest<HTMLElement>('.listed') ?? []),
  );
  for (const listed of new Set(screens))
    for (const one of all(`[data-screen="${listed.dataset['screen']}"]`, listed.closest('.map')!))
      highlight(one);

  // The words that spell a change out only repeat what a frame holds.
  const sought = targets.filter((target) => !target.closest('.spelling, li:not(.fault)'));
  for (const part of new Set(sought.map((target) => target.closest('.part')))) {
    const own = sought.filter((target) => target.closest('.part') === part);
    if (own.every(isHidden)) undos.push(...reveal(own[0]!));
  }
  // With the right step in view, its folds can all be opened.
  for (const target of sought)
    if (!target.closest('.step[hidden], details:not([open])')) undos.push(...reveal(target));
  return undos;
}

function markMatches(element: Element, pattern: RegExp): Element[] {
  const spans: [start: number, end: number][] = [];
  for (const { 0: text, index } of element.textContent.matchAll(pattern))
    if (spans.push([index, index + text.length]) === MOST_MARKS) break;
  if (spans.length === 0) return [];

  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const pieces: [node: Text, start: number, end: number][] = [];
  for (let offset = 0, next = 0; next < spans.length && walker.nextNode();) {
    const node = walker.currentNode as Text;
    const last = offset + node.length;
    for (let at = next; at < spans.length && spans[at]![0] < last; at++) {
      const [start, end] = spans[at]!;
      pieces.push([node, Math.max(0, start - offset), Math.min(last, end) - offset]);
      if (end <= last) next = at + 1;
    }
    offset = last;
  }
  // Marking cuts a node in two, which would shift the later pieces of it.
  return pieces
    .toReversed()
    .flatMap((piece) => (element.matches('.terminal') ? markCells(...piece) : markText(...piece)))
    .reverse();
}

function markText(node: Text, start: number, end: number): Element[] {
  const [range, mark] = [new Range(), document.createElement('mark')];
  range.setStart(node, start);
  range.setEnd(node, end);
  mark.className = 'found';
  range.surroundContents(mark);
  return [mark];
}

/** A piece of a picture is ASCII with one cell for each character, or one other character that is centred on its cells. */
function markCells({ parentElement: piece }: Text, start: number, end: number): Element[] {
  if (!piece?.matches('text')) return [];
  const [x, baseline] = [Number(piece.getAttribute('x')), Number(piece.getAttribute('y'))];
  const half = x % CELL.width || CELL.width;
  const box = piece.hasAttribute('textLength')
    ? { x: x + start * CELL.width, width: (end - start) * CELL.width }
    : { x: x - half, width: 2 * half };
  const mark = document.createElementNS(piece.namespaceURI, 'rect');
  const attributes = { ...box, y: baseline - (baseline % CELL.height), height: CELL.height, class: 'found' };
  for (const [name, value] of Object.entries(attributes)) mark.setAttribute(name, String(value));
  piece.before(mark);
  return [mark];
}

function unmark(mark: Element): void {
  const parent = mark.parentElement!;
  mark.replaceWith(...mark.childNodes);
  if (mark.matches('mark')) parent.normalize();
}
