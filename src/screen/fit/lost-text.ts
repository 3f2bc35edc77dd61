import { isDecoration, splitIntoCells } from '../terminal/cell-widths.js';
import { borderOf, isAbsolute, sides, spacingOf } from './edges.js';
import type { PaintRules, Placed, Sheet, TextRow } from './layout.js';

/** The damage to one row of one `<Text>`. */
export interface LostText {
  /**
   * - `overdrawn`: something else was drawn over a part of it.
   * - `squeezed`: it had no room, so it is wholly under something else, or outside the app's area.
   * - `clipped`: a box that hides its overflow cut it off.
   * - `on-border`: it shows, but it has run into a border.
   */
  kind: 'overdrawn' | 'squeezed' | 'clipped' | 'on-border';
  /** The whole row, and the part of it that is damaged. */
  text: string;
  lost: string;
  /** The components around the text, outermost first. */
  components: string[];
  /** The text that is in its place, if any. */
  cover: string | undefined;
  /** All that Ink painted with it: the live area, or one batch of `<Static>` rows. */
  sheet: string;
  isStatic: boolean;
  /** The cells of the sheet, counted from 0, where the damage is. For text that was cut off, it is the cell at the cut. */
  y: number;
  xs: number[];
}

/** The cells from `left` and `top` up to but not including `right` and `bottom`. */
interface Bounds {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** What a node takes over from the boxes around it. */
interface Context {
  clip: Bounds;
  /** The nearest box that is placed absolutely. One layer covers another on purpose. */
  layer: Placed | undefined;
  /** A negative margin or an offset has moved it, which is how a title gets into a border. */
  isMoved: boolean;
}

/** One row of a text, or a box's border or background. */
interface Stroke {
  node: Placed;
  context: Context;
  /** A text's characters, one to a cell from `x` on. The right half of a wide character is empty. */
  cells: string[] | 'border' | 'background';
  x: number;
  y: number;
}

interface Damage {
  indexes: number[];
  xs: Set<number>;
  y: number;
  cover: Stroke | undefined;
}

const everywhere: Bounds = { left: -Infinity, right: Infinity, top: -Infinity, bottom: Infinity };

/** Goes through a layout in the order in which Ink paints it, and notes each character that does not get to the screen whole. */
export function findLostText(
  { root, painted, rules }: Sheet,
  { isStatic, mayClip }: { isStatic: boolean; mayClip: boolean },
): LostText[] {
  const survey = new Survey(root, rules, mayClip);
  survey.visit(root, { clip: everywhere, layer: undefined, isMoved: false });
  const found: LostText[] = [];
  for (const [stroke, kinds] of survey.damage) {
    const cells = stroke.cells as string[];
    const text = cells.join('').trim();
    for (const [kind, { indexes, xs, y, cover }] of kinds) {
      indexes.sort((a, b) => a - b);
      const lost = cells.slice(indexes[0], indexes.at(-1)! + 1).join('');
      found.push({
        kind: kind === 'overdrawn' && lost === text ? 'squeezed' : kind,
        text,
        lost,
        components: componentsAround(stroke.node),
        cover: Array.isArray(cover?.cells) ? cover.cells.join('').trim() : undefined,
        sheet: painted,
        isStatic,
        y,
        xs: [...xs],
      });
    }
  }
  return found.sort((a, b) => a.y - b.y);
}

class Survey {
  readonly damage = new Map<Stroke, Map<LostText['kind'], Damage>>();
  /** What was last drawn in each cell, by row. */
  readonly #grid: (Stroke | undefined)[][] = [];
  readonly #area: Bounds;
  readonly #rules: PaintRules;
  readonly #mayClip: boolean;

  constructor({ y, width, height }: Placed, rules: PaintRules, mayClip: boolean) {
    const right = rules.cutsAtRightEdge ? width : Infinity;
    this.#area = { left: 0, right, top: 0, bottom: height + (rules.makesRoomAboveStatic ? y : 0) };
    [this.#rules, this.#mayClip] = [rules, mayClip];
  }

  visit(node: Placed, outer: Context): void {
    if (node.text)
      return this.#rules
        .rowsOf(node)
        .forEach((row, index) => this.#drawRow(node, outer, row, node.y + index));
    const context: Context = {
      clip: outer.clip,
      layer: isAbsolute(node) ? node : outer.layer,
      isMoved: outer.isMoved || isMoved(node),
    };
    if (node.style['backgroundColor'] || node.style['borderStyle']) this.#drawBox(node, context);
    const inner = { ...context, clip: clipInside(node, outer.clip, this.#rules) };
    for (const child of node.children) this.visit(child, inner);
  }

  #drawBox(node: Placed, context: Context): void {
    const fill = (cells: 'border' | 'background', bounds: Bounds): void => {
      const stroke: Stroke = { node, context, cells, x: node.x, y: node.y };
      const { left, right, top, bottom } = intersect(intersect(bounds, context.clip), this.#area);
      for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) this.#draw(stroke, x, y);
    };
    const whole = { left: node.x, right: node.x + node.width, top: node.y, bottom: node.y + node.height };
    const inside = insideOf(node);
    if (node.style['backgroundColor']) fill('background', inside);
    fill('border', { ...whole, bottom: inside.top });
    fill('border', { ...whole, right: inside.left });
    fill('border', { ...whole, left: inside.right });
    fill('border', { ...whole, top: inside.bottom });
  }

  #drawRow(node: Placed, context: Context, { laidOut, transformed }: TextRow, y: number): void {
    let { clip } = context;
    if (this.#mayClip && (y < clip.top || y >= clip.bottom)) return;
    let cells = cellsOf(laidOut, node.width);
    // Ink clips a row first, and transforms what is left.
    if (transformed !== laidOut && node.x >= clip.left && node.x + cells.length <= clip.right)
      [cells, clip] = [cellsOf(transformed, Infinity), { ...clip, right: Infinity }];
    const stroke: Stroke = { node, context, cells, x: node.x, y };
    const shown = intersect(clip, this.#area);
    for (let x = node.x; x < node.x + cells.length; x++) {
      if (contains(shown, x, y)) {
        this.#draw(stroke, x, y);
        continue;
      }
      const character = characterAt(stroke, x);
      // To draw a rule, apps repeat a character more often than needed and let a box cut it off.
      if (isBlank(character) || isDecoration(character)) continue;
      // An app can also scroll by moving its content up or left, out of its area.
      const isSqueezed = contains(clip, x, y) && x >= 0 && y >= 0;
      const atCut = [clamp(x, shown.left, shown.right), clamp(y, shown.top, shown.bottom)] as const;
      if (isSqueezed || !this.#mayClip)
        this.#note(stroke, isSqueezed ? 'squeezed' : 'clipped', x, atCut, undefined);
    }
  }

  #draw(stroke: Stroke, x: number, y: number): void {
    const row = (this.#grid[y] ??= []);
    const under = row[x];
    row[x] = stroke;
    if (!under || under.cells === 'background' || under.context.layer !== stroke.context.layer) return;
    const isOnPurpose = under.context.isMoved || stroke.context.isMoved;
    const character = characterAt(stroke, x);
    if (under.cells === 'border') {
      if (!isOnPurpose && !isBlank(character)) this.#note(stroke, 'on-border', x, [x, y], undefined);
      return;
    }
    const covered = characterAt(under, x);
    // Tables let neighbouring cells share a line in this way.
    const isShared = isOnPurpose && (covered === character || isDecoration(covered));
    // Ink rounds a text's width up, so a neighbour can take the last cell of one that is truncated anyway.
    const isTruncatedSooner =
      x === stroke.x && x === under.x + under.cells.length - 1 && under.cells.includes('…');
    if (!isBlank(covered) && !isShared && !isTruncatedSooner)
      this.#note(under, 'overdrawn', x, [x, y], stroke);
  }

  #note(
    stroke: Stroke,
    kind: LostText['kind'],
    x: number,
    [markX, markY]: readonly [number, number],
    cover: Stroke | undefined,
  ): void {
    const kinds = this.damage.get(stroke) ?? new Map<LostText['kind'], Damage>();
    const damage = kinds.get(kind) ?? { indexes: [], xs: new Set(), y: markY, cover };
    this.damage.set(stroke, kinds.set(kind, damage));
    const index = x - stroke.x;
    damage.indexes.push(stroke.cells[index] === '' ? index - 1 : index);
    damage.xs.add(markX);
  }
}

/** The app's components around a text, outermost first. */
function componentsAround(text: Placed): string[] {
  const names: string[] = [];
  for (let { owner } = text; owner; owner = owner.parent) names.unshift(owner.name);
  return names;
}

function cellsOf(row: string, room: number): string[] {
  const cells = splitIntoCells(row);
  // Ink has made the row fit its room. If it seems not to, this Ink takes some emoji to be narrower than we do.
  let excess = room < 2 ? 0 : cells.length - room;
  return excess > 0 ? cells.filter((cell) => cell !== '' || excess-- <= 0) : cells;
}

function characterAt({ cells, x: start }: Stroke, x: number): string {
  return typeof cells === 'string' ? ' ' : cells[x - start] || cells[x - start - 1]!;
}

function isBlank(character: string): boolean {
  return character.trim() === '';
}

function isMoved(node: Placed): boolean {
  return sides.some((side) => spacingOf(node, 'margin', side) < 0 || node.style[side.toLowerCase()]);
}

function insideOf(node: Placed): Bounds {
  return {
    left: node.x + borderOf(node, 'Left'),
    right: node.x + node.width - borderOf(node, 'Right'),
    top: node.y + borderOf(node, 'Top'),
    bottom: node.y + node.height - borderOf(node, 'Bottom'),
  };
}

function clipInside(node: Placed, outer: Bounds, rules: PaintRules): Bounds {
  const [hidesX, hidesY] = [rules.hides(node, 'overflowX'), rules.hides(node, 'overflowY')];
  if (!hidesX && !hidesY) return outer;
  const { left, right, top, bottom } = insideOf(node);
  const own = { ...everywhere, ...(hidesX && { left, right }), ...(hidesY && { top, bottom }) };
  return rules.nestsClips ? intersect(own, outer) : own;
}

function intersect(a: Bounds, b: Bounds): Bounds {
  return {
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

function contains({ left, right, top, bottom }: Bounds, x: number, y: number): boolean {
  return x >= left && x < right && y >= top && y < bottom;
}

function clamp(value: number, start: number, end: number): number {
  return Math.max(0, Math.min(Math.max(value, start), end - 1));
}
