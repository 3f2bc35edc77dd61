import { canonicalJson } from '../../json/canonical.js';
import type { Finding } from '../../messages/finding.js';
import { InputError } from '../../messages/input-error.js';
import { toFindings } from '../diff/diff.js';
import { type EventChange, findChanges, isChangeOfId } from '../diff/event-changes.js';
import { createEventNamer, USUAL_DISCRIMINATOR } from '../event-name.js';
import { redactLocated, type RedactOptions } from '../redact/redact.js';
import type { Rule, Rules } from '../redact/rules.js';
import { digestOf, type Run, sampleDifferences, sampleEnds } from './long-runs.js';
import { type LearnedRule, proposeRules } from './propose.js';
import { findVariations, selectorOf, withoutNoise } from './variations.js';

export interface Lesson {
  rules: LearnedRule[];
  /** How the later runs still differ from the first, with those rules applied. */
  unexplained: Finding[];
}

/** Finds the narrowest rules, on top of `options`, that make runs of one job equal, and tries them out. */
export function learnRules(runs: readonly Run[], options: RedactOptions, onPass?: () => void): Lesson {
  const ends = sampleEnds(runs);
  if (!ends) return refine([], runs, options, onPass);
  // A long run repeats itself. Its ends usually teach every rule, and checking those takes little memory.
  const first = refine([], ends, options);
  // After an extra event, samples that are cut at one line end on different events, and may teach wrong rules.
  let rules = first.unexplained.length === 0 ? first.rules : [];
  for (let pass = 1; pass <= MAX_PASSES; pass++) {
    const applied = { ...options, rules: mergeRules(options.rules, rules) };
    const digests = new Set(runs.map((run) => (onPass?.(), digestOf(run, applied))));
    if (digests.size === 1) return { rules, unexplained: [] };
    // These rules work on neighbouring events, and sampling would separate those.
    if (options.rules?.$join || options.rules?.$unordered) break;
    const lesson = refine(rules, sampleDifferences(runs, applied), options);
    if (lesson.unexplained.length > 0 && (lesson.rules === rules || pass === MAX_PASSES)) return lesson;
    // The samples agree, so the runs differ in which ID stands where. Only the whole runs can show that.
    if (lesson.rules === rules) break;
    rules = lesson.rules;
  }
  return refine(rules, runs, options, onPass);
}

function refine(
  start: LearnedRule[],
  runs: readonly Run[],
  options: RedactOptions,
  onPass?: () => void,
): Lesson {
  const nameOf = createEventNamer(USUAL_DISCRIMINATOR);
  let rules = start;
  for (let pass = 1; ; pass++) {
    onPass?.();
    const applied = { ...options, rules: mergeRules(options.rules, rules) };
    const [first, ...others] = runs.map(({ file, input }) => {
      const events = redactLocated(input, { ...applied, file });
      if (events.length === 0) throw new InputError('this run has no events.', { file });
      return events;
    });
    const changes = others.map((other) => findChanges(first!, other, nameOf, withoutNoise));
    const known = new Set(rules.map(identify));
    const fresh = proposeRules(changes.flatMap(findVariations), first!).filter(
      (one) => !known.has(identify(one)),
    );
    const revised = fresh.length > 0 ? [...rules, ...fresh] : withoutFalseIds(rules, changes.flat());
    if (!revised || pass === MAX_PASSES) {
      const unexplained = changes.flatMap((own, at) => toFindings(own, nameOf, runs[at + 1]!.file));
      return { rules, unexplained };
    }
    rules = revised;
  }
}

// One rule can uncover the need for another, as sorting an array does for its items.
const MAX_PASSES = 6;

function mergeRules(given: Rules | undefined, learned: readonly LearnedRule[]): Rules {
  const merged = new Map(Object.entries(given ?? {}));
  for (const { selector, rule } of learned) {
    const earlier = merged.get(selector) as Rule | Rule[] | undefined;
    merged.set(selector, earlier === undefined ? rule : [earlier, rule].flat());
  }
  return Object.fromEntries(merged);
}

function identify({ selector, rule }: LearnedRule): string {
  return canonicalJson([selector, rule]);
}

/** What was taken for an ID may be noise that happened to repeat. Gives `undefined` if no rule is to blame. */
function withoutFalseIds(rules: LearnedRule[], changes: EventChange[]): LearnedRule[] | undefined {
  const clashing = new Set(
    changes.map((change) => change.kind === 'field' && isChangeOfId(change) && selectorOf(change.field.path)),
  );
  const isFalse = ({ selector, ifNoId }: LearnedRule): boolean =>
    ifNoId !== undefined && clashing.has(selector);
  if (!rules.some(isFalse)) return undefined;
  return rules.map((one) =>
    isFalse(one) ? { ...one, rule: { ...one.rule, as: one.ifNoId! }, ifNoId: undefined } : one,
  );
}
