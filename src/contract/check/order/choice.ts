import { compileCondition, parsePattern } from '../../../ndjson/pattern.js';
import type { EventChoice } from '../../document/document.js';
import { choicesOf, matchesEvent } from '../../document/event-name.js';
import type { Occurrence } from '../occurrence.js';

/** Gives the test for events of one name, or nothing if no event of that name is chosen. */
export type Chooser = (name: string) => ((occurrence: Occurrence) => boolean) | undefined;

/** Compiles an `unless`, a `from` or a `to`. */
export function compileChoice(choice: EventChoice | undefined): Chooser {
  const choices = choicesOf(choice).map(({ event, where = {} }) => ({
    event,
    matches: compileCondition(parsePattern(where)),
  }));
  return (name) => {
    const named = choices.filter(({ event }) => matchesEvent(event, name));
    return named.length === 0 ? undefined : ({ event }) => named.some(({ matches }) => matches(event));
  };
}
