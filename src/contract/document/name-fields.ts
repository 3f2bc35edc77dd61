import { fieldPath, valueAt } from '../../json/selector.js';
import type { Contract, EventDefinition, JsonSchema } from './document.js';
import { globsOf } from './event-name.js';

/** The discriminator's fields that a line has, each with its value. Joined by "/", the values are its name. */
export type Reading = [field: string, text: string][];

/**
 * Gives a test of whether a listed event's name may be made up in this way. The name alone does not say:
 * `a/b` could be two fields or one, and `a` could come from any field. `namedBy` says it outright. Without
 * that, a reading is ruled out only where the rest of the contract shows how names are made.
 */
export function createReadingTest(contract: Contract): (name: string, reading: Reading) => boolean {
  const { discriminator, events } = contract;
  const globs = new Set(globsOf(contract));
  const mostParts = Object.keys(events)
    .filter((name) => !globs.has(name) && events[name]!.match === undefined)
    .reduce((most, name) => Math.max(most, name.split('/').length), 0);
  const [first, ...later] = discriminator;
  // Where lines of several origins are mixed, each has fields of its own, and none of them leads.
  const firstLeads =
    later.length > 0 &&
    !leavesOptional(contract.envelope, first!) &&
    (mostParts >= discriminator.length || later.every(isRefinement));

  return (name, reading) => {
    const { namedBy, schema } = events[name]!;
    const fields = reading.map(([field]) => field);
    if (namedBy !== undefined) {
      return fieldListsOf(namedBy).some(
        (list) => list.length === fields.length && list.every((field) => fields.includes(field)),
      );
    }
    if (!firstLeads) return true;
    if (fields[0] !== first && !requires(schema, fields[0]!)) return false;
    // A name with more parts than there are fields shows that this stream's values may hold "/".
    if (mostParts > discriminator.length) return true;
    return reading.every(
      ([field, text]) => !text.includes('/') || valueAt(schema, ['properties', field, 'const']) === text,
    );
  };
}

/** Each way to share a name's parts among the fields. A value may hold "/", and a field may be absent. */
export function* readingsOf(parts: string[], [field, ...later]: readonly string[]): Generator<Reading> {
  if (parts.length === 0) yield [];
  if (parts.length === 0 || field === undefined) return;
  for (let taken = 1; taken <= parts.length; taken++) {
    const text = parts.slice(0, taken).join('/');
    if (text === '') continue;
    for (const rest of readingsOf(parts.slice(taken), later)) yield [[field, text], ...rest];
  }
  yield* readingsOf(parts, later);
}

export function fieldListsOf(namedBy: NonNullable<EventDefinition['namedBy']>): string[][] {
  return (Array.isArray(namedBy[0]) ? namedBy : [namedBy]) as string[][];
}

function isRefinement(field: string): boolean {
  return fieldPath(field).length > 1 || /^sub_?type$/i.test(field);
}

/** An envelope that spells the line out, as an inferred one does, has the last word on which fields it has. */
function leavesOptional(envelope: JsonSchema | undefined, field: string): boolean {
  const isSpelledOut = valueAt(envelope, ['type']) === 'object';
  return isSpelledOut && !requires(envelope, String(fieldPath(field)[0]));
}

function requires(schema: JsonSchema | undefined, key: string): boolean {
  return ((valueAt(schema, ['required']) ?? []) as string[]).includes(key);
}
