import stringWidth from 'string-width';
import type { Size } from '../../screen/inspection.js';
import { type Placed, rowsOf } from '../internals/layout.js';
import { borderOf, isAbsolute, type Side, spacingOf } from './edges.js';

interface Axis {
  start: 'x' | 'y';
  size: 'width' | 'height';
  least: 'minWidth' | 'minHeight';
  sides: [Side, Side];
  direction: 'row' | 'column';
  gap: 'columnGap' | 'rowGap';
  ofText(text: Placed): number;
}

const across: Axis = {
  start: 'x',
  size: 'width',
  least: 'minWidth',
  sides: ['Left', 'Right'],
  direction: 'row',
  gap: 'columnGap',
  ofText(text) {
    // Text that is wrapped or truncated has given way, and needs no more than it has.
    const rows = rowsOf(text);
    return rows.reduce((widest, { transformed }) => Math.max(widest, stringWidth(transformed)), 0);
  },
};

const down: Axis = {
  start: 'y',
  size: 'height',
  least: 'minHeight',
  sides: ['Top', 'Bottom'],
  direction: 'column',
  gap: 'rowGap',
  ofText: (text) => rowsOf(text).length,
};

/**
 * The size that the root would have if no box were squeezed, and each grew to hold its text as it is now wrapped.
 * It is worked out from the layout, because trying other sizes would run the app's effects behind the test's back.
 */
export function measureContent(root: Placed): Size {
  return { columns: need(root, across, root), rows: need(root, down, root) };
}

function need(box: Placed, axis: Axis, root: Placed): number {
  if (box.text) return axis.ofText(box);
  const { style } = box;
  const [before, after] = axis.sides;
  const outer = (child: Placed): number =>
    need(child, axis, root) + spacingOf(child, 'margin', before) + spacingOf(child, 'margin', after);
  const endOf = (child: Placed): number => child[axis.start] - box[axis.start] + need(child, axis, root);
  const most = (children: Placed[], measure: (child: Placed) => number): number =>
    children.reduce((largest, child) => Math.max(largest, measure(child)), 0);

  const flowing = box.children.filter((child) => !isAbsolute(child));
  // The root has no style, and is a column.
  const direction = box === root ? 'column' : ((style['flexDirection'] as string | undefined) ?? 'row');
  const gaps = Number(style[axis.gap] ?? style['gap'] ?? 0) * Math.max(0, flowing.length - 1);
  const edge = (side: Side): number => borderOf(box, side) + spacingOf(box, 'padding', side);
  let content: number;
  if (style['flexWrap'] && style['flexWrap'] !== 'nowrap') content = most(flowing, endOf) + edge(after);
  else if (!direction.startsWith(axis.direction)) content = edge(before) + most(flowing, outer) + edge(after);
  else content = flowing.reduce((sum, child) => sum + outer(child), edge(before) + gaps + edge(after));

  const asked = [style[axis.size], style[axis.least]].filter((size) => typeof size === 'number');
  return Math.max(content, most(box.children.filter(isAbsolute), endOf), ...asked);
}
