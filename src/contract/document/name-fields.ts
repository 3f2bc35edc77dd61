import { fieldPath, valueAt } from '../../json/selector.js';
import type { Contract, EventDefinition, JsonSchema } from './document.js';
import { globsOf } from './event-name.js';

/** The discriminator's fields that a line has, each with its value. Joined by "/", the values are its name. */
export type Reading = [field: string, text: string][];

/** `check` refuses only what is ruled out. Generated types and docs show only what is likely. */
type Verdict = 'likely' | 'unlikely' | 'ruled-out';

/**
 * Gives a judge of whether a listed event's name is made up in this way. The name alone does not say:
 * `a/b` could be two fields or one, and `a` could come from any field. `namedBy` says it outright. Without
 * that, a reading is ruled out only where the rest of the contract shows how names are made.
 */
export function createReadingJudge(contract: Contract): (name: string, reading: Reading) => Verdict {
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
    (mostParts >= discriminator.length ||
      later.every((field) => isSubtype(field) || fieldPath(field).length > 1));

  return (name, reading) => {
    const { namedBy, schema } = events[name]!;
    const fields = reading.map(([field]) => field);
    if (namedBy !== undefined) {
      const isListed = fieldListsOf(namedBy).some(
        (list) => list.length === fields.length && list.every((field) => fields.includes(field)),
      );
      return isListed ? 'likely' : 'ruled-out';
    }
    if (!firstLeads) return 'likely';
    // A name with more parts than there are fields shows that this stream's values may hold "/".
    const isJoined = ([field, text]: Reading[number]): boolean =>
      text.includes('/') && valueAt(schema, ['properties', field, 'const']) !== text;
    if (mostParts <= discriminator.length && reading.some(isJoined)) return 'ruled-out';
    if (fields[0] === first || requires(schema, fields[0]!)) return 'likely';
    return isSubtype(fields[0]!) ? 'ruled-out' : 'unlikely';
  };
}

/** Each way to share a name's parts among the fields, or none if there are too many to go through. */
export function readingsOf(name: string, fields: readonly string[]): Reading[] {
  const readings: Reading[] = [];
  for (const reading of share(name.split('/'), fields)) if (readings.push(reading) > 500) return [];
  return readings;
}

export function fieldListsOf(namedBy: NonNullable<EventDefinition['namedBy']>): string[][] {
  return (Array.isArray(namedBy[0]) ? namedBy : [namedBy]) as string[][];
}

/** A value may hold "/", and a field may be absent. */
function* share(parts: string[], [field, ...later]: readonly string[]): Generator<Reading> {
  if (parts.length === 0) yield [];
  if (parts.length === 0 || field === undefined) return;
  for (let taken = later.length === 0 ? parts.length : 1; taken <= parts.length; taken++) {
    const text = parts.slice(0, taken).join('/');
    if (text === '') continue;
    for (const rest of share(parts.slice(taken), later)) yield [[field, text], ...rest];
  }
  yield* share(parts, later);
}

function isSubtype(field: string): boolean {
  return /^sub_?type$/i.test(field);
}

/** An envelope that spells the line out, as an inferred one does, has the last word on which fields it has. */
function leavesOptional(envelope: JsonSchema | undefined, field: string): boolean {
  const isSpelledOut = valueAt(envelope, ['type']) === 'object';
  return isSpelledOut && !requires(envelope, String(fieldPath(field)[0]));
}

function requires(schema: JsonSchema | undefined, key: string): boolean {
  return ((valueAt(schema, ['required']) ?? []) as string[]).includes(key);
}
