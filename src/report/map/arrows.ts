import type { MapRoute, MapScreen } from './comparison.js';

/** A route that is drawn as an arrow, between two screens that are given by their index. */
export interface Arrow {
  route: MapRoute;
  /** The end that is nearer the start. */
  near: number;
  far: number;
  /** Whether it leads from the far end to the near one. */
  isBack: boolean;
}

/** Arrows from all over the map to one screen, as when Escape always leads to the menu, would hide the others. */
const MOST_ARRIVALS = 4;
/** Arrows that cross the map take most of the layout's time, and nobody can follow very many. */
const MOST_CROSSINGS = 24;

/**
 * Each step away from the start has an arrow. The other routes between screens have one as long as they are few.
 * Those that are left are written under their screen.
 */
export function chooseArrows(screens: readonly MapScreen[]): Arrow[] {
  const indexes = new Map(screens.map(({ name }, index) => [name, index]));
  const exits = screens.map(({ routes }, from) =>
    routes.flatMap((route) => {
      const to = indexes.get(route.to);
      return to === undefined || to === from ? [] : { route, from, to };
    }),
  );
  const targets = exits.map((routes) => new Set(routes.map(({ to }) => to)));
  const depths = measureDepths(targets);
  const arrivals = screens.map(() => 0);
  for (const { to } of exits.flat()) arrivals[to]!++;

  const [steps, crossings]: [Arrow[], Arrow[]] = [[], []];
  for (const { route, from, to } of exits.flat()) {
    const isBack = (depths[from]! - depths[to]! || from - to) > 0;
    const [near, far] = isBack ? [to, from] : [from, to];
    const arrow = { route, near, far, isBack };
    const isStep = depths[far] === depths[near]! + 1 && targets[near]!.has(far);
    if ((isStep && !isBack) || arrivals[to]! <= MOST_ARRIVALS) (isStep ? steps : crossings).push(arrow);
  }
  return crossings.length > MOST_CROSSINGS ? steps : [...steps, ...crossings];
}

/** The fewest routes from the start to each screen. One that no route from there reaches is a start of its own. */
function measureDepths(targets: readonly Set<number>[]): number[] {
  const depths: number[] = [];
  for (const start of targets.keys()) {
    if (depths[start] !== undefined) continue;
    depths[start] = 0;
    const queue = [start];
    for (const from of queue) {
      for (const to of targets[from]!) {
        if (depths[to] !== undefined) continue;
        depths[to] = depths[from]! + 1;
        queue.push(to);
      }
    }
  }
  return depths;
}
