import { isDeepStrictEqual } from 'node:util';
import { type Condition, parsePattern, spellCondition } from '../../ndjson/pattern.js';
import type { Contract } from '../document/document.js';
import { matchesEvent } from '../document/event-name.js';
import type { Reading } from '../document/name-fields.js';
import type { EventModel, Model } from '../model/events.js';
import { guaranteesOf } from '../model/guarantees.js';
import { isPossible } from '../model/possible.js';
import { type Difference, isBreaking, type Rule } from './change.js';
import type { Differ } from './schema/pair.js';
import { isWithin } from './patterns.js';

/** Changes to which lines are this event: to its pattern, or to the fields that give its name. */
export function compareNaming(was: EventModel, is: EventModel): Difference[] {
  const [old, next] = [patternOf(was), patternOf(is)];
  const changed = (rule: Rule, key: string): Difference[] => {
    const [before, after] = [spellNaming(was), spellNaming(is)];
    const says = `The event was ${before}, and is now ${after}`;
    return [{ rule, says, at: ['events', is.name, key], before, after }];
  };
  if (old ?? next) {
    if (isDeepStrictEqual(was.definition.match, is.definition.match)) return [];
    // A narrower pattern breaks too: the lines that it lets go are free to become another event.
    const isSame = old && next && isWithin(old, next) && isWithin(next, old);
    return isSame ? [] : changed('event/naming-changed', 'match');
  }
  if (isDeepStrictEqual(was.definition.namedBy, is.definition.namedBy)) return [];
  const adds = (one: EventModel, other: EventModel): boolean =>
    one.identity.readings.some((a) => !other.identity.readings.some((b) => a.join() === b.join()));
  if (adds(is, was)) return changed('event/naming-changed', 'namedBy');
  return adds(was, is) ? changed('constraint/added', 'namedBy') : [];
}

/** The old event that a consumer would take the lines of a new event for, where that would break it. */
export function findOrigin(
  added: EventModel,
  contract: Contract,
  old: Model,
  differ: Differ,
): EventModel | undefined {
  const stable = [...old.events.values()].filter(
    ({ definition }) => definition.stability !== 'free-form' && definition.match === undefined,
  );
  // A pattern takes lines from the discriminator. It takes none from another pattern, since no line matches two.
  if (added.definition.match !== undefined)
    return stable.find(({ identity }) => isPossible([...added.lineSchemas(), identity.schema]));

  return stable.find((bare) => {
    if (!refines(added, bare)) return false;
    // With no other subtype, the consumer has no reason to look at the field that holds one.
    if (![...old.events.values()].some((sibling) => refines(sibling, bare))) return true;
    const leavesOut = guaranteesOf(contract).some(
      ({ rule }) => matchesEvent(rule.event, bare.name) && !matchesEvent(rule.event, added.name),
    );
    const shared = [...old.envelope, added.identity.schema];
    return leavesOut || differ.schemas([...shared, ...bare.own], [...shared, ...added.own]).some(isBreaking);
  });
}

/** Whether one event's lines have all that names the other, and one more of the discriminator's fields. */
function refines(subtype: EventModel, bare: EventModel): boolean {
  if (subtype.name.length <= bare.name.length) return false;
  const holds = (whole: Reading, part: Reading): boolean =>
    part.length > 0 &&
    part.every(([field, text]) => whole.some(([own, value]) => own === field && value === text));
  return subtype.identity.readings.some((whole) => bare.identity.readings.some((part) => holds(whole, part)));
}

function patternOf({ definition: { match } }: EventModel): Condition | undefined {
  return match && parsePattern(match);
}

function spellNaming(event: EventModel): string {
  const pattern = patternOf(event);
  if (pattern) return `any line with ${spellCondition(pattern).join(' and ')}`;
  const lists = event.identity.readings.map((reading) => reading.map(([field]) => field).join(' and '));
  return lists.join('') === '' ? 'every line' : `named by ${[...new Set(lists)].join(' or by ')}`;
}
