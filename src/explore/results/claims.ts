// A dead end or a dead key is the absence of something, so it is claimed only where every possibility was tried.
import { append } from '../../json/lists.js';
import type { Hint } from '../app/hints.js';
import { plain } from '../app/views.js';
import { kindOf } from '../search/actions.js';
import { type Node, reach } from '../search/graph.js';
import type { Place } from '../search/places.js';
import type { Search } from '../search/search.js';

type Screens = ReadonlyMap<Place, readonly Place[]>;

/** The states that lead only to each other, by screen. A state that merely leads into one is left out. */
export function findDeadEnds(search: Search, screens: Screens): Set<Node>[] {
  const { agenda, start } = search;
  const nodes = new Set(search.nodes.values());
  const onward = (node: Node): (Node | undefined)[] =>
    [...node.edges].flatMap(([action, { to }]) => (action === 'ctrl+c' ? [] : [to]));
  const sources = new Map<Node, Node[]>();
  for (const node of nodes) for (const to of onward(node)) if (to && to !== node) append(sources, to, node);
  const leadingTo = (targets: Iterable<Node>): Set<Node> => reach(targets, (node) => sources.get(node) ?? []);
  const reachedFrom = (node: Node): Set<Node> => reach([node], (each) => onward(each) as Node[]);

  // An app that loads first never goes back to its spinner. It starts at the first screen from which a key leads on.
  const waitedFor = (node: Node): Node[] =>
    [...node.edges].flatMap(([action, { to }]) => (to && kindOf(action) === 'wait' ? to : []));
  const answersKeys = (node: Node): boolean =>
    [...node.edges].some(
      ([action, { to }]) => kindOf(action) === 'key' && action !== 'ctrl+c' && to !== node,
    );
  const home = [...reach([start!], waitedFor)].filter((node) => node === start || answersKeys(node));
  const starts = new Set(home.map(({ place }) => screens.get(place)));

  // A field may want a text that the explorer does not have.
  const mayLeadOut = (node: Node): boolean =>
    node.exit !== undefined ||
    node.isUncertain ||
    node.place.hasField ||
    starts.has(screens.get(node.place)) ||
    (node.readsKeys && node.place.keyboard.unswept.size > 0) ||
    agenda.pending(node).length > 0 ||
    onward(node).includes(undefined);
  const covered = leadingTo([...nodes].filter(mayLeadOut));
  const deadEnds = new Map<unknown, Node[]>();
  for (const node of nodes) {
    if (covered.has(node)) continue;
    let [trap, feeders] = [new Set<Node>(), new Set<Node>()];
    for (let deeper: Node | undefined = node; deeper; deeper = [...trap].find((each) => !feeders.has(each)))
      [trap, feeders] = [reachedFrom(deeper), leadingTo([deeper])];
    for (const feeder of feeders) covered.add(feeder);
    for (const each of trap) append(deadEnds, screens.get(trap.values().next().value!.place), each);
  }
  return Array.from(deadEnds.values(), (each) => new Set(each));
}

export interface DeadKey {
  hint: Hint;
  /** States that show the hint, and in which it was proved dead. */
  nodes: Node[];
}

export function findDeadKeys({ agenda, wasThorough }: Search, screens: Screens): DeadKey[] {
  // A key may work only after some earlier answer, so each value must have been followed to this screen.
  if (!wasThorough) return [];
  const titles = findTitles([...new Set(screens.values())]);
  return [...titles].flatMap(([places, title]) => {
    const namesakes = [...titles].flatMap(([others, theirs]) => (theirs === title ? others : []));
    const nodes = places.flatMap((place) => agenda.nodesOf(place));
    const hints = new Map(places.flatMap((place) => [...place.hints]));
    const dead = [...hints.values()].filter(
      (hint) =>
        !hint.keys.includes('ctrl+c') &&
        !namesakes.some((place) => place.isLive(hint) || (place.hasField && hint.keys.some(submits))),
    );
    const within = (node: Node): Node[] =>
      [...node.edges.values()].flatMap(({ to }) => (to && places.includes(to.place) ? to : []));
    const isProved = (node: Node): boolean =>
      [...reach([node], within)].every((each) => !each.isUncertain && agenda.pending(each).length === 0);
    return dead.flatMap((hint) => {
      const shows = ({ look, exit }: Node): boolean =>
        !exit && look.hints.some(({ isSure, text }) => isSure && text === hint.text);
      const showing = nodes.filter(shows);
      const proved = showing.slice(0, 5).some((node) => node.readsKeys && isProved(node));
      return proved ? { hint, nodes: showing.filter(({ readsKeys }) => readsKeys) } : [];
    });
  });
}

/**
 * The first line of each screen that is not a banner, which most screens have. A full list and an empty one are two
 * screens with one title, and a key that works on either is not dead.
 */
function findTitles(screens: (readonly Place[])[]): Map<readonly Place[], string | undefined> {
  const lines = screens.map((places) => plain(places[0]!.views[0]!.fixed));
  const isBanner = (line: string): boolean =>
    lines.filter((each) => each.includes(line)).length > Math.max(2, screens.length / 2);
  return new Map(screens.map((places, index) => [places, lines[index]!.find((line) => !isBanner(line))]));
}

/** Such a key may wait for a valid text. */
function submits(key: string): boolean {
  return !['escape', 'up', 'down', 'left', 'right', 'backspace'].includes(key) && !/^f\d/.test(key);
}
