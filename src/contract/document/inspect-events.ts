import { didYouMean, nearest } from '../../messages/suggest.js';
import { parsePattern, testsIn } from '../../ndjson/pattern.js';
import type { Contract, EventDefinition } from './document.js';
import { globsOf, listedEvents, startsAtItem } from './event-name.js';
import { fieldListsOf } from './name-fields.js';
import { Mistake } from './shape.js';

/** Throws a `Mistake` at an event that no line could be, and at a misspelled glob. */
export function inspectEvents(contract: Contract): void {
  const globs = globsOf(contract);
  for (const [name, event] of Object.entries(contract.events)) {
    if (event.match !== undefined) inspectMatch(name, event);
    else if (event.namedBy !== undefined) inspectFields(contract, name, fieldListsOf(event.namedBy));
  }
  if (contract.discriminator.length === 0) inspectPatternsAlone(contract, globs);
  if (globs.length === 0) return;
  const names = [...listedEvents(contract).keys()];
  const stems = names.filter((name) => !globs.includes(name)).map((name) => name.split('/')[0]!);
  for (const glob of globs.filter((one) => names.includes(one) && one.endsWith('/*'))) {
    const stem = nearest(glob.slice(0, -2), stems);
    if (stem === undefined) continue;
    throw new Mistake(['events', glob], `"${glob}" covers no event. Did you mean "${stem}/*"?`);
  }
}

function inspectMatch(name: string, { match, namedBy }: EventDefinition): void {
  const at = ['events', name, 'match'];
  if (namedBy !== undefined) throw new Mistake(at, 'an event takes "match" or "namedBy", but not both.');
  if (name.includes('*'))
    throw new Mistake(at, `"${name}" is a glob, which adds to other events, so it takes no "match".`);
  const condition = parsePattern(match);
  const choices = condition.kind === 'any' ? condition.parts : [condition];
  if (choices.some((choice) => testsIn(choice).length === 0))
    throw new Mistake(
      at,
      'an empty pattern matches every line. Give a field, as in { id: { exists: true } }.',
    );
  if (new Set(testsIn(condition).map(({ path }) => startsAtItem(path))).size > 1)
    throw new Mistake(
      at,
      'a line is an object or an array, so a pattern names fields or items, but not both.',
    );
}

function inspectFields({ discriminator }: Contract, name: string, lists: string[][]): void {
  const at = ['events', name, 'namedBy'];
  const stranger = lists.flat().find((field) => !discriminator.includes(field));
  if (stranger !== undefined) {
    const hint = didYouMean(stranger, discriminator);
    throw new Mistake(at, `"${stranger}" is not a field of the discriminator.${hint}`);
  }
  if (lists.some((list) => list.length > name.split('/').length))
    throw new Mistake(at, `each field gives a part of the name, and "${name}" has too few parts.`);
}

function inspectPatternsAlone({ events }: Contract, globs: string[]): void {
  const keys = Object.keys(events);
  if (keys.length === 1) return;
  const names = keys.filter((key) => !globs.includes(key));
  const bare = names.filter((name) => events[name]!.match === undefined);
  if (names.length === 1 || (names.length > 0 && bare.length === 0)) return;
  if (bare.length < names.length) {
    throw new Mistake(['events', bare[0]!], `with no discriminator, "${bare[0]}" needs a "match" as well.`);
  }
  throw new Mistake(
    ['discriminator'],
    `with no discriminator every line is the same event, so list one event, not ${names.length}. Or give each a "match".`,
  );
}
