import { canonicalJson } from '../../json/canonical.js';
import { listOf } from '../../json/lists.js';
import type { Finding } from '../../messages/finding.js';
import { InputError } from '../../messages/input-error.js';
import { diffEvents } from '../diff/diff.js';
import { findChanges } from '../diff/event-changes.js';
import { isOtherId } from '../diff/field-changes.js';
import { createEventNamer, USUAL_DISCRIMINATOR } from '../event-name.js';
import { readEvents, redactLocated, type RedactOptions } from '../redact/redact.js';
import { Redactor } from '../redact/redactor.js';
import { compileRules, type Rule, type Rules } from '../redact/rules.js';
import type { Located } from '../redact/stream-rules.js';
import { alignRuns, type Misalignment } from '../runs/align-runs.js';
import { digestOf, optionsFor, type Run, sampleDifferences, sampleEnds } from './long-runs.js';
import { type LearnedRule, proposeRules } from './propose.js';
import { findVariations, selectorOf, type Variation, withoutNoise } from './variations.js';

export interface Learned {
  rules: LearnedRule[];
  /** `$ignore` and `$unordered`, in place of the given ones. */
  streamRules: Misalignment['rules'];
}

export interface Lesson extends Learned {
  /** How the later runs still differ from the first, with those rules applied. */
  unexplained: Finding[];
  /** Rules that would hide an event which some run lacks altogether. That may be a real change, so a person decides. */
  doubtful?: string | undefined;
}

/** Finds the narrowest rules, on top of `options`, that make runs of one job equal, and tries them out. */
export function learnRules(runs: readonly Run[], options: RedactOptions, onPass?: () => void): Lesson {
  let learned: Learned = { rules: [], streamRules: {} };
  const ends = sampleEnds(runs);
  if (!ends) return refine(learned, runs, options, onPass);
  // A long run repeats itself. Its ends usually teach every rule, and checking those takes little memory.
  const first = refine(learned, ends, options);
  // After an extra event, samples that are cut at one line end on different events, and may teach wrong rules.
  if (first.unexplained.length === 0 && !first.streamRules.$ignore) learned = first;
  for (let pass = 1; pass <= MAX_PASSES; pass++) {
    const applied = { ...options, rules: mergeRules(options.rules, learned) };
    const digests = new Set(runs.map((run) => (onPass?.(), digestOf(run, applied))));
    if (digests.size === 1) return { ...learned, unexplained: [] };
    // These rules work on neighbouring events, and sampling would separate those.
    if (applied.rules.$join || applied.rules.$unordered) break;
    const lesson = refine(learned, sampleDifferences(runs, applied), options);
    const isSame = lesson.rules === learned.rules && lesson.streamRules === learned.streamRules;
    if (lesson.unexplained.length > 0 && (isSame || pass === MAX_PASSES)) return lesson;
    // The samples agree, so the runs differ in which ID stands where. Only the whole runs can show that.
    if (isSame) break;
    learned = lesson;
  }
  return refine(learned, runs, options, onPass);
}

/** The given rules with the learned ones. */
export function mergeRules(given: Rules | undefined, { rules, streamRules }: Learned): Rules {
  const merged = new Map<string, Rules[string]>(Object.entries({ ...given, ...streamRules }));
  for (const { selector, rule } of rules) {
    const earlier = merged.get(selector) as Rule | Rule[] | undefined;
    merged.set(selector, earlier === undefined ? rule : [earlier, rule].flat());
  }
  return Object.fromEntries(merged);
}

function refine(start: Learned, runs: readonly Run[], options: RedactOptions, onPass?: () => void): Lesson {
  const { ordered, isPaired, streamRules, doubtful } = pairEvents(start, runs, options);
  let { rules } = start;
  for (let pass = 1; ; pass++) {
    onPass?.();
    const applied = { ...options, rules: mergeRules(options.rules, { rules, streamRules }) };
    const [first, ...others] = ordered.map((events, at) => {
      const redactor = new Redactor(optionsFor(runs[at]!, applied));
      return events.map(({ event, line }) => ({ event: redactor.event(event), line }));
    });
    const variations = others.flatMap((other) =>
      isPaired
        ? findVariations(first!.map((source, at) => [source, other[at]!]))
        : findPlainNoise(first!, other),
    );
    const known = new Set(rules.map(identify));
    const fresh = proposeRules(
      variations.filter((one) => !isOtherId(one)),
      first!,
    ).filter((one) => !known.has(identify(one)));
    const revised =
      fresh.length > 0 ? [...rules, ...fresh] : withoutFalseIds(rules, variations.filter(isOtherId));
    if (!revised || pass === MAX_PASSES) {
      const [expected, ...seen] = runs.map((run) => redactLocated(run.input, optionsFor(run, applied)));
      const unexplained = seen.flatMap((events, at) =>
        diffEvents(expected!, events, { file: runs[at + 1]!.file }),
      );
      return { rules, streamRules, unexplained, doubtful };
    }
    rules = revised;
  }
}

/** The raw events of each run, in one order if the given stream rules or proposed ones allow it. */
function pairEvents(
  learned: Learned,
  runs: readonly Run[],
  options: RedactOptions,
  mayPropose = true,
): { ordered: Located[][]; isPaired: boolean } & Pick<Lesson, 'streamRules' | 'doubtful'> {
  const { streamRules } = learned;
  const applied = { ...options, rules: mergeRules(options.rules, learned) };
  const raw = runs.map((run) => {
    const events = readEvents(run.input, optionsFor(run, applied));
    if (events.length === 0) throw new InputError('this run has no events.', { file: run.file });
    return events;
  });
  const alignment = alignRuns(raw, applied);
  if ('rows' in alignment)
    return {
      ordered: raw.map((_, at) => alignment.rows.map((row) => row[at]!)),
      isPaired: true,
      streamRules,
    };

  const isDoubtful = listOf(alignment.rules.$ignore).some(($ignore) => {
    const { ignore } = compileRules({ $ignore });
    return new Set(raw.map((events) => events.some(({ event }) => ignore!(event)))).size > 1;
  });
  if (isDoubtful) return { ordered: raw, isPaired: false, streamRules, doubtful: alignment.proposal };
  if (!mayPropose || alignment.proposal === '') return { ordered: raw, isPaired: false, streamRules };
  return pairEvents(
    { ...learned, streamRules: { ...streamRules, ...alignment.rules } },
    runs,
    options,
    false,
  );
}

/** For runs that do not align. Their events may be paired wrongly, so only those that differ in numbers and tokens count. */
function findPlainNoise(first: Located[], other: Located[]): Variation[] {
  const pairs = new Map<Located, Located>();
  for (const change of findChanges(first, other, createEventNamer(USUAL_DISCRIMINATOR), withoutNoise))
    if (change.kind === 'field') pairs.set(change.expected, change.seen);
  const outline = ({ event }: Located): string => withoutNoise(canonicalJson(event));
  return findVariations([...pairs].filter(([source, partner]) => outline(source) === outline(partner)));
}

// One rule can uncover the need for another, as sorting an array does for its items.
const MAX_PASSES = 6;

function identify({ selector, rule }: LearnedRule): string {
  return canonicalJson([selector, rule]);
}

/** What was taken for an ID may be noise that happened to repeat. Gives `undefined` if no rule is to blame. */
function withoutFalseIds(rules: LearnedRule[], otherIds: Variation[]): LearnedRule[] | undefined {
  const clashing = new Set(otherIds.map(({ path }) => selectorOf(path)));
  const isFalse = ({ selector, ifNoId }: LearnedRule): boolean =>
    ifNoId !== undefined && clashing.has(selector);
  if (!rules.some(isFalse)) return undefined;
  return rules.map((one) =>
    isFalse(one) ? { ...one, rule: { ...one.rule, as: one.ifNoId! }, ifNoId: undefined } : one,
  );
}
