import { isDecoration, splitIntoCells } from '../terminal/cell-widths.js';
import { borderOf, isAbsolute, type Side, spacingOf } from './edges.js';
import type { PaintRules, Placed, Sheet } from './layout.js';

interface Axis {
  start: 'x' | 'y';
  size: 'width' | 'height';
  least: 'minWidth' | 'minHeight';
  sides: [Side, Side];
  direction: 'row' | 'column';
  gap: 'columnGap' | 'rowGap';
  overflow: 'overflowX' | 'overflowY';
  ofText(text: Placed, rules: PaintRules): number;
}

const across: Axis = {
  start: 'x',
  size: 'width',
  least: 'minWidth',
  sides: ['Left', 'Right'],
  direction: 'row',
  gap: 'columnGap',
  overflow: 'overflowX',
  // A rule that is meant to be cut off needs no room.
  ofText: (text, rules) =>
    rules
      .rowsOf(text)
      .map(({ transformed }) => splitIntoCells(transformed))
      .reduce((widest, cells) => Math.max(widest, cells.every(isDecoration) ? 1 : cells.length), 0),
};

const acrossUnwrapped: Axis = {
  ...across,
  ofText: (text, rules) => across.ofText({ ...text, width: Infinity, parentWidth: Infinity }, rules),
};

const down: Axis = {
  start: 'y',
  size: 'height',
  least: 'minHeight',
  sides: ['Top', 'Bottom'],
  direction: 'column',
  gap: 'rowGap',
  overflow: 'overflowY',
  ofText: (text, rules) => rules.rowsOf(text).length,
};

/**
 * The size that the root would have if no box were squeezed, and each grew to hold its text as it is now wrapped.
 * With `mayClip`, a box that cuts text off keeps its size.
 * It is worked out from the layout, because trying other sizes would run the app's effects behind the test's back.
 */
export function measureContent({ root, rules }: Sheet, mayClip: boolean): { columns: number; rows: number } {
  // The root has no style of its own, and is a column.
  const column = { ...root, style: { flexDirection: 'column' } };
  return { columns: need(column, across, rules, mayClip), rows: need(column, down, rules, mayClip) };
}

function need(box: Placed, outerAxis: Axis, rules: PaintRules, mayClip: boolean): number {
  // Shrunken neighbours whose widths were rounded up can collide at any width at which they still shrink.
  const axis = outerAxis === across && collides(box) ? acrossUnwrapped : outerAxis;
  if (box.text) return axis.ofText(box, rules);
  const { style } = box;
  if (mayClip && rules.hides(box, axis.overflow) && overflows(box, axis)) return box[axis.size];
  const [before, after] = axis.sides;
  const outer = (child: Placed): number =>
    need(child, axis, rules, mayClip) +
    spacingOf(child, 'margin', before) +
    spacingOf(child, 'margin', after);
  const endOf = (child: Placed): number =>
    child[axis.start] - box[axis.start] + need(child, axis, rules, mayClip);
  const most = (children: Placed[], measure: (child: Placed) => number): number =>
    children.reduce((largest, child) => Math.max(largest, measure(child)), 0);

  const flowing = box.children.filter((child) => !isAbsolute(child));
  const direction = (style['flexDirection'] as string | undefined) ?? 'row';
  const gaps = Number(style[axis.gap] ?? style['gap'] ?? 0) * Math.max(0, flowing.length - 1);
  const edge = (side: Side): number => borderOf(box, side) + spacingOf(box, 'padding', side);
  let content: number;
  if (style['flexWrap'] && style['flexWrap'] !== 'nowrap') content = most(flowing, endOf) + edge(after);
  else if (!direction.startsWith(axis.direction)) content = edge(before) + most(flowing, outer) + edge(after);
  else content = flowing.reduce((sum, child) => sum + outer(child), edge(before) + gaps + edge(after));

  const asked = [style[axis.size], style[axis.least]].filter((size) => typeof size === 'number');
  return Math.max(content, most(box.children.filter(isAbsolute), endOf), ...asked);
}

function overflows(box: Placed, { start, size }: Axis): boolean {
  return box.children.some(
    (child) => child[start] < box[start] || child[start] + child[size] > box[start] + box[size],
  );
}

function collides({ children }: Placed): boolean {
  return children.some((child, index) => {
    const next = children[index + 1];
    return next !== undefined && next.x > child.x && next.x === child.x + child.width - 1;
  });
}
