import { parsePattern, spellCondition } from '../../ndjson/pattern.js';
import { Secrets } from '../../secrets/secrets.js';
import { SecretGuard } from '../check/forbid.js';
import type { Contract, KnownViolation, Scenario, ScenarioStep } from '../document/document.js';
import { code, prose } from './markup.js';

/** The Markdown blocks for what a consumer must know of the scenarios. One that only runs a command has none. */
export function scenarioNotes(contract: Contract): string[] {
  const guard = new SecretGuard(contract.forbid);
  // A step may send a login, and the reference is for outsiders.
  const quote = (text: string): string => code(guard.maskOutput(text));
  const blocks = Object.entries(contract.scenarios ?? {}).flatMap(([name, scenario]) => {
    const notes = notesOn(scenario, quote).map((note) => `- ${note}`);
    return notes.length > 0 ? [`### ${code(name)}`, prose(scenario.description ?? ''), notes.join('\n')] : [];
  });
  return blocks.length > 0 ? ['## Scenarios', ...blocks] : [];
}

type Quote = (text: string) => string;

function notesOn({ stream, textLines, steps = [], known = [] }: Scenario, quote: Quote): string[] {
  return [
    ...(stream === 'stderr' ? ['The events are on standard error.'] : []),
    ...(textLines ? ['Lines of text may stand among the events.'] : []),
    ...steps.map((step, index) => `Step ${index + 1}: ${spellStep(step, quote)}.`),
    ...known.map(spellKnown),
  ];
}

function spellStep({ when, whenEvent, send, signal, close }: ScenarioStep, quote: Quote): string {
  const fields = whenEvent && spellCondition(parsePattern(whenEvent), quote).join(' and ');
  const parts = [
    when !== undefined && `wait for the text ${quote(JSON.stringify(when))}`,
    whenEvent && `wait for an event${fields ? ` with ${fields}` : ''}`,
    send !== undefined && `send ${quote(JSON.stringify(new Secrets().value(send)))}`,
    signal && `send ${signal}`,
    close && `close ${close}`,
  ];
  return parts.filter(Boolean).join(', then ') || 'do nothing';
}

function spellKnown({ rule, event, path, reason }: KnownViolation): string {
  const what = [code(rule), event && `in ${code(event)}`, path && `at ${code(path)}`];
  return `Known violation: ${what.filter(Boolean).join(' ')}. ${prose(reason)}`;
}
