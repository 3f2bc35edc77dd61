import type { Look } from '../app/checks.js';
import { extend, type Move, type Path } from '../app/steps.js';
import type { View } from '../app/views.js';
import { type Action, kindOf, usualKeys } from './actions.js';
import type { Newness } from './novelty.js';
import type { Place } from './places.js';

/** One state of the app. */
export interface Node {
  id: string;
  place: Place;
  view: View;
  look: Look;
  newness: Newness;
  /** The node at which the search entered this place, on the way here. It is missing on that node itself. */
  entry: Node | undefined;
  /** The action that first led here. */
  via: Action;
  /** What has been done since `entry`. It is missing if that was too much to repeat. */
  strokes: readonly Stroke[] | undefined;
  /** A short way here. It leaves out steps that seemed to do nothing, so it may not work. */
  path: Path | undefined;
  /** Every step of the run that first came here. */
  trail: Path | undefined;
  edges: Map<Action, Edge>;
  readsKeys: boolean;
  timers: string;
  exit: string | undefined;
  /** Whether what happens next may be out of the explorer's sight, or may be its own doing. */
  isUncertain: boolean;
  /** The field that takes typing here. `isFilled` says that the explorer has typed in it already. */
  field: { slot: string; length: number; isFilled: boolean } | undefined;
  /** The slots of the fields that have been given a text since the search entered this place. */
  filled: readonly string[];
}

/** An action, with the slot of the field that it was taken in. */
export interface Stroke {
  action: Action;
  slot: string | undefined;
}

export interface Edge {
  /** Missing where the app crashed or was refused something, and where the state was not kept. */
  to: Node | undefined;
  moves: Move[];
  /** Whether the app did anything, even if it ended up as it was. */
  hasEffect: boolean;
}

/** The way with the fewest actions to each node. Among equals it is the same one, whatever the order of the search. */
export function findShortestPaths(start: Node): Map<Node, Path | undefined> {
  const paths = new Map<Node, Path | undefined>([[start, undefined]]);
  for (const [node, path] of paths) {
    const onward = [...node.edges].filter(([, { to }]) => to && !paths.has(to));
    for (const [, { to, moves }] of onward.sort(([a], [b]) => compareActions(a, b)))
      if (!paths.has(to!)) paths.set(to!, extend(path, moves));
  }
  return paths;
}

/** The usual keys come first, then other keys, waits and texts. */
export function compareActions(a: Action, b: Action): number {
  const rank = (action: Action): number => {
    const usual = usualKeys.indexOf(action);
    return usual === -1 ? 100 * ['', 'key', 'wait', 'clear', 'text'].indexOf(kindOf(action)) : usual;
  };
  const textRank = (action: Action): number => Number(action !== 'text:demo');
  return (
    rank(a) - rank(b) || textRank(a) - textRank(b) || a.length - b.length || (a < b ? -1 : Number(a > b))
  );
}

/** The nodes that can be reached from `starts`, which are among them. */
export function reach(starts: Iterable<Node>, next: (node: Node) => Iterable<Node>): Set<Node> {
  const reached = new Set(starts);
  for (const node of reached) for (const other of next(node)) reached.add(other);
  return reached;
}
