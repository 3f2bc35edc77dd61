import { createRequire } from 'node:module';
import type * as Dagre from '@dagrejs/dagre';
import { append } from '../../json/lists.js';

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

/** `x` and `y` are its top left corner. */
export type Box = Size & Point;

/** A line with a label, between two boxes that are given by their index. Links must make no circle. */
export interface Link {
  near: number;
  far: number;
  label: Size;
}

export interface Layout extends Size {
  boxes: Box[];
  /** A path's points come in pairs, from its near end. It is straight within a pair, and bends from one pair to the next. */
  links: { label: Box; points: Point[] }[];
  isSideways: boolean;
}

/** A map that is wider than this does not fit a page at a size that can be read. */
const WIDE = 2200;
/** The room between boxes for links to bend in. They fan out further in a map that is turned. */
const [ROW_GAP, COLUMN_GAP] = [104, 170];
const MARGIN = 28;
/** A link is straight for this long at each end, for an arrow's head. */
const TIP = 14;

/** Places boxes from top to bottom. A menu of many screens is narrower from left to right, and then gets that. */
export function layOut(sizes: readonly Size[], links: readonly Link[]): Layout {
  const upright = layOutDownwards(sizes, links, ROW_GAP);
  if (upright.width <= WIDE) return upright;
  const turned = layOutDownwards(
    sizes.map(turnSize),
    links.map((link) => ({ ...link, label: turnSize(link.label) })),
    COLUMN_GAP,
  );
  if (turned.height >= upright.width) return upright;
  const turnBox = (box: Box): Box => ({ ...turnSize(box), ...turnPoint(box) });
  return {
    ...turnSize(turned),
    boxes: turned.boxes.map(turnBox),
    links: turned.links.map(({ label, points }) => ({
      label: turnBox(label),
      points: points.map(turnPoint),
    })),
    isSideways: true,
  };
}

const turnSize = ({ width, height }: Size): Size => ({ width: height, height: width });
const turnPoint = ({ x, y }: Point): Point => ({ x: y, y: x });

/**
 * dagre puts boxes and labels in rows, and gives a link a free place in each row that it passes. Its own lines cut
 * the corners of tall boxes, so these go straight through each row and bend only between rows, where nothing is.
 */
function layOutDownwards(sizes: readonly Size[], links: readonly Link[], rowGap: number): Layout {
  const { nodes, edges, ...size } = runDagre(sizes, links, rowGap);
  const rowHeights = new Map<number, number>();
  for (const { y, height } of [...nodes, ...edges])
    rowHeights.set(y, Math.max(height, rowHeights.get(y) ?? 0));
  const topOf = (y: number): number => y - (rowHeights.get(y) ?? 0) / 2;
  const bottomOf = (y: number): number => y + (rowHeights.get(y) ?? 0) / 2;
  const boxes = nodes.map(({ x, y, width, height }) => ({ x: x - width / 2, y: topOf(y), width, height }));

  const passes = edges.map(({ points }) => points.slice(1, -1));
  const starts = spread(
    boxes,
    links.map(({ near }, at) => ({ box: near, towards: passes[at]![0]!.x })),
  );
  const ends = spread(
    boxes,
    links.map(({ far }, at) => ({ box: far, towards: passes[at]!.at(-1)!.x })),
  );
  const placed = links.map(({ near, far }, at) => {
    const { x, y, width, height } = edges[at]!;
    const [start, end] = [starts[at]!, ends[at]!];
    const points = [
      { x: start, y: boxes[near]!.y + boxes[near]!.height },
      { x: start, y: bottomOf(nodes[near]!.y) + TIP },
      ...passes[at]!.flatMap((pass) =>
        [topOf(pass.y), bottomOf(pass.y)].map((edge) => ({ x: pass.x, y: edge })),
      ),
      { x: end, y: boxes[far]!.y - TIP },
      { x: end, y: boxes[far]!.y },
    ];
    return { label: { x: x - width / 2, y: y - height / 2, width, height }, points };
  });
  return { ...size, boxes, links: placed, isSideways: false };
}

/** Where each link meets the side of its box: as near as it can to where it is heading, and apart from the others. */
function spread(boxes: readonly Box[], ends: readonly { box: number; towards: number }[]): number[] {
  const byBox = new Map<number, number[]>();
  ends.forEach(({ box }, at) => append(byBox, box, at));
  const places: number[] = [];
  for (const [box, own] of byBox) {
    const { x, width } = boxes[box]!;
    const gap = Math.min(28, width / (own.length + 1));
    let last = x;
    for (const [order, at] of own.sort((a, b) => ends[a]!.towards - ends[b]!.towards).entries()) {
      const latest = x + width - gap * (own.length - order);
      places[at] = last = Math.min(Math.max(ends[at]!.towards, last + gap), latest);
    }
  }
  return places;
}

/** Here `x` and `y` are the centre of a box or a label. */
type Placed = Size & { nodes: Box[]; edges: (Box & { points: Point[] })[] };

function runDagre(sizes: readonly Size[], links: readonly Link[], rowGap: number): Placed {
  // Most pages have no map, and don't load this.
  const { Graph, layout } = createRequire(import.meta.url)('@dagrejs/dagre') as typeof Dagre;
  const graph = new Graph({ multigraph: true });
  const whole = { nodesep: 40, edgesep: 18, ranksep: rowGap, marginx: MARGIN, marginy: MARGIN };
  graph.setGraph(whole);
  const nodes = sizes.map(({ width, height }) => ({ width, height }));
  const edges = links.map(({ label }) => ({ ...label, labelpos: 'c' }));
  nodes.forEach((node, at) => graph.setNode(`box ${at}`, node));
  links.forEach(({ near, far }, at) => graph.setEdge(`box ${near}`, `box ${far}`, edges[at], `link ${at}`));
  // dagre writes its results into the objects that it was given.
  layout(graph, { useDynamic: false });
  const placed = { ...whole, nodes, edges } as unknown as Placed;
  // Its size leaves out a link that passes outside of all the boxes.
  const xs = placed.edges.flatMap(({ points }) => points.map(({ x }) => x));
  const shift = MARGIN - xs.reduce((least, x) => Math.min(least, x), MARGIN);
  for (const point of [...placed.nodes, ...placed.edges, ...placed.edges.flatMap(({ points }) => points)])
    point.x += shift;
  const width = shift + xs.reduce((most, x) => Math.max(most, x + MARGIN), placed.width);
  return { width, height: placed.height, nodes: placed.nodes, edges: placed.edges };
}
