import { pathToFileURL } from 'node:url';
import * as ink from 'ink';
import stripAnsi from 'strip-ansi';
import type { Owner, PaintRules, Placed, TextRow } from '../../screen/fit/layout.js';
import { Boundary } from '../boundary.js';
import type { InkInstance } from './instance.js';
import { inkFolder, inkRelease, unknownInk } from './versions.js';

/** What Ink reads to draw a text, or a part of one. */
interface TextNode {
  nodeName: string;
  nodeValue?: string | undefined;
  childNodes?: TextNode[] | undefined;
  style?: Placed['style'] | undefined;
  internal_transform?: ((row: string, index: number) => string) | undefined;
  /** From Ink 8, for a part that has suspended. */
  isHidden?: boolean | undefined;
}

interface LayoutNode extends TextNode {
  childNodes: LayoutNode[];
  style: Placed['style'];
  yogaNode?: Record<`get${'Display' | `Computed${'Left' | 'Top' | 'Width' | 'Height'}`}`, () => number>;
  internal_static?: boolean;
  /** The rest are the fork's. */
  internal_scrollState?: { scrollTop?: number; scrollLeft?: number };
  internalStickyAlternate?: boolean;
}

interface Fiber {
  type: unknown;
  elementType: unknown;
  stateNode: unknown;
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
}

const isFork = inkRelease.name !== 'ink';
const isBefore8 = !isFork && Number.parseInt(inkRelease.version) < 8;

export const paintRules: PaintRules = {
  rowsOf,
  hides({ style }, axis) {
    if (isBefore8) return style[axis] === 'hidden' || style['overflow'] === 'hidden';
    const overflow = style[axis] ?? style['overflow'];
    return overflow === 'hidden' || (isFork && overflow === 'scroll');
  },
  nestsClips: !isBefore8,
  cutsAtRightEdge: isFork,
  makesRoomAboveStatic: !isFork && !isBefore8,
};

const DISPLAY_NONE = 1;

/** Copies the places of the live area's nodes, or of the new `<Static>` rows'. It measures no text, and so is cheap. */
export function readLayout(instance: InkInstance, part: 'live' | 'static'): Placed | undefined {
  const top = (part === 'live' ? instance.rootNode : instance.rootNode.staticNode) as LayoutNode | undefined;
  let areOwnersNoted = false;
  const ownerOf = (node: LayoutNode): Owner | undefined => {
    if (!areOwnersNoted && !owners.has(node)) {
      const { current } = instance.container as unknown as { current: Fiber };
      // <Static> rows are painted in the middle of a commit, before React has made the new tree current.
      noteOwners(part === 'static' ? current.alternate : current, undefined, false);
      areOwnersNoted = true;
    }
    return owners.get(node);
  };
  const place = (node: LayoutNode, left: number, above: number, parentWidth: number): Placed | undefined => {
    const { yogaNode, style } = node;
    if (!yogaNode || yogaNode.getDisplay() === DISPLAY_NONE || node.internalStickyAlternate) return undefined;
    const [x, y] = [left + yogaNode.getComputedLeft(), above + yogaNode.getComputedTop()];
    const [width, height] = [yogaNode.getComputedWidth(), yogaNode.getComputedHeight()];
    const text = node.nodeName === 'ink-text' ? copyText(node) : undefined;
    const owner = text && ownerOf(node);
    const placed: Placed = { x, y, width, height, parentWidth, style, children: [], text, owner };
    // The fork's <StaticRender> is painted from a cache, and its children have no layout.
    if (text || node.nodeName === 'ink-static-render') return placed;
    const [scrollX, scrollY] = scrollOf(node);
    for (const child of node.childNodes) {
      const inner = child.internal_static ? undefined : place(child, x - scrollX, y - scrollY, width);
      if (inner) placed.children.push(inner);
    }
    return placed;
  };
  return top && place(top, 0, 0, Infinity);
}

/** The fork empties a node when it removes it. */
function copyText({
  nodeName,
  nodeValue,
  childNodes,
  style,
  internal_transform,
  isHidden,
}: TextNode): TextNode {
  return { nodeName, nodeValue, childNodes: childNodes?.map(copyText), style, internal_transform, isHidden };
}

function scrollOf({ style, internal_scrollState: state }: LayoutNode): [x: number, y: number] {
  if (isFork) return [state?.scrollLeft ?? 0, state?.scrollTop ?? 0];
  const whole = (offset: unknown): number =>
    !isBefore8 && Number.isFinite(offset) ? Math.trunc(offset as number) : 0;
  return [whole(style['contentOffsetX']), whole(style['contentOffsetY'])];
}

const owners = new WeakMap<object, Owner | undefined>();
let inkComponents: Set<unknown> | undefined;

/** React forgets its tree as it unmounts, so the names are taken while it is there. */
function noteOwners(first: Fiber | null, parent: Owner | undefined, isInApp: boolean): void {
  for (let fiber = first; fiber; fiber = fiber.sibling) {
    if (fiber.type === 'ink-text') owners.set(fiber.stateNode as object, parent);
    else {
      const name = isInApp && nameOf(fiber);
      noteOwners(fiber.child, name ? { name, parent } : parent, isInApp || fiber.type === Boundary);
    }
  }
}

function nameOf({ type, elementType }: Fiber): string | undefined {
  if (typeof type === 'string' || (inkComponents ??= new Set(Object.values(ink))).has(elementType))
    return undefined;
  // `forwardRef` keeps its function in `render`.
  const component: unknown =
    typeof type === 'function' ? type : (type as { render?: unknown } | null)?.render;
  if (typeof component !== 'function') return undefined;
  return (elementType as { displayName?: string }).displayName ?? component.name;
}

type DrawNode = (node: object, output: object, options: object) => void;

// Each Ink wraps text in its own way, so its own code is asked. Ink has already loaded this file.
const drawNode = await import(pathToFileURL(`${inkFolder}/build/render-node-to-output.js`).href).then(
  (module: { default?: DrawNode }) => module.default,
  () => undefined,
);
let isDrawingChecked = false;

function rowsOf({ text: node, width, parentWidth }: Placed): TextRow[] {
  const text = node as TextNode;
  if (!isDrawingChecked) checkDrawing();
  // <Text> always sets `textWrap`, and its transform only adds styles.
  const transform = text.style?.['textWrap'] === undefined ? text.internal_transform : undefined;
  return draw(text, width, parentWidth).map((row, index) => {
    const laidOut = plain(row);
    return { laidOut, transformed: transform ? plain(transform(row, index)) : laidOut };
  });
}

function plain(row: string): string {
  return stripAnsi(row).replaceAll('\t', ' ');
}

function draw(node: TextNode, width: number, parentWidth: number): string[] {
  const rows: string[] = [];
  const zero = (): number => 0;
  const yogaNode = {
    getDisplay: zero,
    getComputedLeft: zero,
    getComputedTop: zero,
    getComputedPadding: zero,
    getComputedBorder: zero,
    getComputedHeight: zero,
    getComputedWidth: () => width,
    getParent: () => ({ getComputedWidth: () => parentWidth }),
  };
  const write = (_x: number, _y: number, text: unknown): void => {
    for (const row of (typeof text === 'string' ? text : forksText(text)).split('\n')) rows.push(row);
  };
  drawNode?.({ ...node, yogaNode }, { write, getCurrentClip() {} }, {});
  return rows;
}

/** The fork writes each row as an object, or before its version 6.6 as a list of characters. */
function forksText(row: unknown): string {
  return Array.isArray(row)
    ? row.map(({ value }: { value: string }) => value).join('')
    : (row as { getText(): string }).getText();
}

function checkDrawing(): void {
  const childNodes = [{ nodeName: '#text', nodeValue: 'abcd' }];
  if (draw({ nodeName: 'ink-text', style: {}, childNodes }, 2, 2).join() !== 'ab,cd')
    throw unknownInk('text was not wrapped by "render-node-to-output.js"');
  isDrawingChecked = true;
}
