import { listOf } from '../../json/lists.js';
import { fieldPath, type Path } from '../../json/selector.js';
import { matchesGlob, parsePattern, testsIn } from '../../ndjson/pattern.js';
import type { Contract, EventChoice, EventDefinition, EventNames, EventsWhere } from './document.js';

/** In a glob, `*` is any text, and a final `/*` may also be nothing: `error/*` matches `error`. */
export function matchesEvent(pattern: EventNames | undefined, name: string): boolean {
  return listOf(pattern).some(
    (glob) => matchesGlob(glob, name) || matchesGlob(glob.replace(/\/\*+$/, ''), name),
  );
}

/** Whether a stream may hold events that the contract does not list. */
export function allowsUnlisted({ unknownEvents = 'error' }: Contract): boolean {
  return unknownEvents !== 'error';
}

/** The keys of `events` that are globs. With `namedBy`, a `*` is part of one event's name. */
export function globsOf({ events }: Contract): string[] {
  return Object.keys(events).filter((key) => key.includes('*') && events[key]!.namedBy === undefined);
}

/** An event's own definition, with the `version`, `stability` and `maxLineBytes` that `globs` give it. */
export function definitionFor({ events }: Contract, name: string, globs: string[]): EventDefinition {
  const inherited: EventDefinition = {};
  for (const glob of globs.filter((one) => matchesEvent(one, name))) {
    for (const key of ['version', 'stability', 'maxLineBytes'] as const)
      if (events[glob]![key] !== undefined) Object.assign(inherited, { [key]: events[glob]![key] });
  }
  return { ...inherited, ...(Object.hasOwn(events, name) && events[name]) };
}

/** The events by name. A key with `*` that can cover no other event is the name of one. */
export function listedEvents(contract: Contract): Map<string, EventDefinition> {
  const globs = globsOf(contract);
  const keys = Object.keys(contract.events);
  const names = keys.filter((key) => !globs.includes(key));
  const isEvent = (key: string): boolean =>
    !globs.includes(key) ||
    (contract.discriminator.length === 0 && keys.length === 1) ||
    (!allowsUnlisted(contract) && !names.some((name) => matchesEvent(key, name)));
  return new Map(keys.filter(isEvent).map((name) => [name, definitionFor(contract, name, globs)]));
}

/** A name that the glob covers and no contract lists. It stands for all the unlisted events that the glob covers. */
export function strangerUnder(glob: string): string {
  return glob.replaceAll('*', '\0');
}

/** What the lines of an event are. They are arrays where an item names it, such as `[0]`. */
export function lineTypesOf(
  { discriminator }: Pick<Contract, 'discriminator'>,
  { match }: EventDefinition,
): ('object' | 'array')[] {
  const areItems =
    match === undefined
      ? discriminator.map((path) => typeof fieldPath(path)[0] === 'number')
      : testsIn(parsePattern(match)).map(({ path }) => startsAtItem(path));
  return areItems.length === 0
    ? ['object']
    : [...new Set(areItems)].map((isItem) => (isItem ? 'array' : 'object'));
}

/** YAML gives the key of `{ 0: pass }` as text. */
export function startsAtItem(path: Path): boolean {
  return /^\d+$/.test(String(path[0]));
}

/** Each choice of an `unless`, a `from` or a `to`, in its long form. */
export function choicesOf(choice: EventChoice | undefined): EventsWhere[] {
  return listOf(choice).map((one) => (typeof one === 'string' ? { event: one } : one));
}
