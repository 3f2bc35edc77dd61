import { valueAt } from '../../../json/selector.js';
import type { Finding } from '../../../messages/finding.js';
import { InputError } from '../../../messages/input-error.js';
import { Secrets } from '../../../secrets/secrets.js';
import { SECRET } from '../../../secrets/values.js';
import { toFindings } from '../../diff/diff.js';
import type { EventChange } from '../../diff/event-changes.js';
import { createEventNamer, USUAL_DISCRIMINATOR } from '../../event-name.js';
import { readLines } from '../../lines.js';
import type { Draft } from '../accept/draft.js';
import { Drafter, type ReadRun } from '../accept/drafter.js';
import { Facts } from '../accept/facts.js';
import { type GoldenLine, parseGolden } from '../file.js';
import { Matcher } from '../match/matcher.js';
import { Ruled, unwrap } from '../match/ruled.js';
import type { SeenEvent } from '../match/run.js';
import { isNumbered, isTemplate, parseTemplate } from '../placeholders.js';
import { Merger, type Mismatch } from './merge.js';
import { bindIds, pairWithRun } from './revise.js';
import { Speller } from './speller.js';

/** Why a run does not match its golden. There is always at least one finding. */
export function findDifferences(stored: string, run: ReadRun, path: string): Finding[] {
  const lines = parseGolden(stored);
  const malformed = findMalformed(stored, path);
  if (malformed) return [malformed];

  const drafter = new Drafter([run], new Facts());
  const draftOf = (event: SeenEvent): Draft => drafter.draft([event]);
  const pairing = pairWithRun(lines, run, draftOf);
  const matcher = bindIds(new Matcher(run.kinds), pairing, ({ ruled }) => ruled);
  const merger = new Merger([matcher], false);
  const mismatchesOf = new Map<SeenEvent, Mismatch[]>();
  for (const event of pairing.events) {
    const line = pairing.lineOf.get(event);
    if (line && !matcher.matchNow(line.event, event.ruled))
      mismatchesOf.set(event, merger.merge(line.event, draftOf(event)).mismatches);
  }

  const speller = new Speller([matcher], stored);
  // A golden of 0.1.0, or one that a person has edited, may spell out a secret.
  const secrets = new Secrets({ numbersUuids: true });
  for (const { event } of [...lines, ...run.events]) secrets.event(event);
  const masked = (line: GoldenLine): { event: unknown; line: number } => ({
    event: secrets.event(line.event),
    line: line.line,
  });
  const changes: (EventChange & { note?: string | undefined })[] = [];
  for (const [line, at] of pairing.removed)
    changes.push({ kind: 'removed', line: at, expected: masked(line) });
  for (const event of pairing.events) {
    const [line, mismatches] = [pairing.lineOf.get(event), mismatchesOf.get(event)];
    if (line && !mismatches && !pairing.moved.has(event)) continue;
    const seen = { event: speller.write(draftOf(event)), line: event.line };
    if (!line) changes.push({ kind: 'added', line: event.line, seen });
    else {
      const common = { line: event.line, expected: masked(line), seen };
      if (pairing.moved.has(event)) changes.push({ kind: 'moved', ...common });
      for (const one of mismatches ?? []) {
        const field = {
          path: one.path.map((step) =>
            typeof step === 'object' ? speller.writeKey(step) : secrets.value(step),
          ),
          expected: showExpected(one, common.expected.event, secrets),
          seen: one.seen && speller.show(one.seen, one.expected),
        };
        changes.push({ kind: 'field', ...common, field, note: explain(one, matcher) });
      }
    }
  }
  changes.sort((a, b) => a.line - b.line);
  const { discriminator = USUAL_DISCRIMINATOR, file } = run.options;
  const findings = toFindings(changes, createEventNamer(discriminator), file).map((finding, at) => {
    const { note } = changes[at]!;
    return note && !finding.message.endsWith(')')
      ? { ...finding, message: `${finding.message} (${note})` }
      : finding;
  });
  const message =
    'Each event matches a line of the golden, but no order of the unordered ones was found in which all do.';
  return findings.length > 0
    ? findings
    : [{ severity: 'error', rule: 'diff/event-moved', line: run.events[0]!.line, message }];
}

function showExpected({ expected, from, seen }: Mismatch, maskedLine: unknown, secrets: Secrets): unknown {
  if (expected === undefined) return undefined;
  const value = seen?.values[0];
  if (
    value instanceof Ruled &&
    value.says.kind === 'SECRET' &&
    !(typeof expected === 'string' && isTemplate(expected))
  )
    return SECRET;
  return valueAt(maskedLine, from) ?? secrets.value(expected);
}

function findMalformed(stored: string, path: string): Finding | undefined {
  try {
    readLines(stored, { allowLoneArray: true, onLine() {} });
    return undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const message = `The golden cannot be read: ${error.reason}`;
    return { severity: 'error', rule: 'golden/malformed', file: path, line: error.line, message };
  }
}

/** Why a value that looks right for its placeholder does not match it. */
function explain({ expected, seen, path }: Mismatch, matcher: Matcher): string | undefined {
  const [placeholder, ...rest] = typeof expected === 'string' ? parseTemplate(expected) : [];
  if (!seen || typeof placeholder !== 'object' || rest.length > 0) return undefined;
  const value = unwrap(seen.values[0]);
  const key = path.findLast((step) => typeof step === 'string');
  if (isNumbered(placeholder) && matcher.kinds.accepts(placeholder, value))
    return 'another ID than the expected one';
  return matcher.kinds.explain(placeholder, value, key);
}
