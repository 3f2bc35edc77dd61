import type { Placed } from './layout.js';

export type Side = 'Top' | 'Right' | 'Bottom' | 'Left';

export const sides: readonly Side[] = ['Top', 'Right', 'Bottom', 'Left'];

export function borderOf({ style }: Placed, side: Side): number {
  return style['borderStyle'] && style[`border${side}`] !== false ? 1 : 0;
}

export function spacingOf({ style }: Placed, kind: 'margin' | 'padding', side: Side): number {
  const axis = side === 'Top' || side === 'Bottom' ? 'Y' : 'X';
  return Number(style[kind + side] ?? style[kind + axis] ?? style[kind]) || 0;
}

export function isAbsolute({ style }: Placed): boolean {
  return style['position'] === 'absolute';
}
