import { formatOutline, type OutlineScreen, parseOutline } from '../../screen/formats/outline.js';
import { isTooLarge } from '../picture/cells.js';

/** How a part of a map differs from what is stored. It is `undefined` if the part is the same. */
export type Status = 'added' | 'removed' | 'changed' | undefined;

/** A screen of either outline. A removed one is as it was stored. */
export interface MapScreen {
  name: string;
  status: Status;
  isStart: boolean;
  frame: string;
  /** The stored frame, if it is another. */
  storedFrame?: string | undefined;
  routes: MapRoute[];
  findings: { text: string; status: Status }[];
}

export interface MapRoute {
  to: string;
  status: Status;
  keys: string;
  /** The keys that are stored, if they are others. */
  storedKeys?: string | undefined;
}

/**
 * The screens of an outline, if a map can show all that the text holds. One that was damaged, as by a merge, gives
 * `undefined` like any other text, so that it is shown row by row and nothing in it is hidden.
 */
export function readMap(text: string): OutlineScreen[] | undefined {
  const whole = text.replaceAll('\r\n', '\n').replace(/\n$/, '');
  const screens = isTooLarge(whole) ? undefined : parseOutline(whole);
  if (!screens || formatOutline(screens) !== whole) return undefined;
  const isDistinct = (names: string[]): boolean => new Set(names).size === names.length;
  const isSound =
    isDistinct(screens.map(({ name }) => name)) &&
    screens.every(({ routes }) => isDistinct(routes.map(({ to }) => to)));
  return isSound ? screens : undefined;
}

/** Pairs screens by name, and a screen's routes by where they lead. The start comes first, and what was removed last. */
export function compareMaps(stored: readonly OutlineScreen[], actual: readonly OutlineScreen[]): MapScreen[] {
  return pairBy(stored, actual, ({ name }) => name).map(({ before, after, either, status }) => {
    const routes = pairBy(before?.routes, after?.routes, ({ to }) => to).map(compareRoutes);
    const findings = pairBy(numbered(before?.findings), numbered(after?.findings), ({ key }) => key).map(
      (pair) => ({
        text: pair.either.text,
        status: pair.status,
      }),
    );
    const storedFrame = before?.frame === either.frame ? undefined : before?.frame;
    const isStart = either === actual[0];
    const isChanged =
      storedFrame !== undefined ||
      (isStart && before !== stored[0]) ||
      [...routes, ...findings].some((each) => each.status);
    return {
      ...either,
      status: status ?? (isChanged ? 'changed' : undefined),
      isStart,
      storedFrame,
      routes,
      findings,
    };
  });
}

/** A route's keys as one line, or as the stored line and the actual one if they differ. */
export function linesOf({ keys, storedKeys, status }: MapRoute, ending = ''): Line[] {
  if (storedKeys === undefined) return [signed(keys + ending, status)];
  return [signed(storedKeys + ending, 'removed'), signed(keys + ending, 'added')];
}

export interface Line {
  text: string;
  /** The class that gives it its colour. */
  look: string;
}

/** What is written under a screen: these of its routes, and then its findings. */
export function notesOf(screen: MapScreen, routes: readonly MapRoute[]): Line[] {
  const asFault = ({ text, look }: Line): Line => ({ text, look: `fault ${look}`.trim() });
  return [
    ...routes.flatMap((route) => {
      const lines = linesOf(route, ` → ${route.to}`);
      return route.to === '(crash)' ? lines.map(asFault) : lines;
    }),
    ...screen.findings.map(({ text, status }) => asFault(signed(`! ${text}`, status))),
  ];
}

/** The words beside a screen's name, such as `start` and `changed`. */
export function badgesOf({ isStart, status }: MapScreen): string {
  return [isStart && 'start', status].filter(Boolean).join(', ');
}

export function countFindings({ findings }: MapScreen): number {
  return findings.filter(({ status }) => status !== 'removed').length;
}

/** The sign tells the change to those who can't tell the colours apart. */
function signed(text: string, status: Status): Line {
  return {
    text: `${status === 'added' ? '+ ' : status === 'removed' ? '− ' : ''}${text}`,
    look: status ?? '',
  };
}

/** Two findings of one screen can have the same words. */
function numbered(texts: readonly string[] = []): { text: string; key: string }[] {
  const counts = new Map<string, number>();
  return texts.map((text) => {
    counts.set(text, (counts.get(text) ?? 0) + 1);
    return { text, key: `${counts.get(text)} ${text}` };
  });
}

interface Pair<T> {
  before: T | undefined;
  after: T | undefined;
  /** The actual item if there is one. */
  either: T;
  status: Status;
}

function pairBy<T>(
  stored: readonly T[] = [],
  actual: readonly T[] = [],
  keyOf: (item: T) => string,
): Pair<T>[] {
  const [befores, keys] = [new Map(stored.map((item) => [keyOf(item), item])), new Set(actual.map(keyOf))];
  const kept = actual.map((after): Pair<T> => {
    const before = befores.get(keyOf(after));
    return { before, after, either: after, status: before === undefined ? 'added' : undefined };
  });
  const removed = stored
    .filter((item) => !keys.has(keyOf(item)))
    .map((before): Pair<T> => ({ before, after: undefined, either: before, status: 'removed' }));
  return [...kept, ...removed];
}

function compareRoutes({ before, either, status }: Pair<OutlineScreen['routes'][number]>): MapRoute {
  const [keys, stored] = [either.keys.join(', '), before?.keys.join(', ')];
  const storedKeys = stored === keys ? undefined : stored;
  return { to: either.to, status: storedKeys === undefined ? status : 'changed', keys, storedKeys };
}
