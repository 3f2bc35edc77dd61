import { append } from '../../json/lists.js';
import { isNumeric } from '../../json/value.js';
import { isPlaceholder } from '../numbering.js';
import type { EventPattern, Kind } from '../rules.js';
import type { Located } from '../stream-rules.js';
import { findStable, narrowScope, type Occurrence } from './scope.js';
import { findSpans, kindOfPlaceholder } from './spans.js';
import { proposePatterns, type Sighting } from './text-patterns.js';
import { selectorOf, type Variation } from './variations.js';

export interface LearnedRule {
  selector: string;
  rule: { as: Kind | 'sort'; regex?: string; where?: EventPattern };
  /** The kind to use if `id` turns out not to fit. */
  ifNoId?: Kind | undefined;
  /** The value in two runs. */
  sample: [unknown, unknown];
}

/** Rules that cover the variations, and as little as possible of what was the same in the first run. */
export function proposeRules(variations: Variation[], first: Located[]): LearnedRule[] {
  const bySelector = new Map<string, Variation[]>();
  for (const variation of variations) append(bySelector, selectorOf(variation.path), variation);
  return [...bySelector].flatMap(([selector, own]) => proposeForField(selector, own, findStable(own, first)));
}

function proposeForField(selector: string, variations: Variation[], stable: Occurrence[]): LearnedRule[] {
  const whole = new Map<LearnedRule['rule']['as'], Variation[]>();
  const sightings: Sighting[] = [];
  for (const variation of variations) {
    const { expected, seen } = variation;
    const isText = typeof expected === 'string' && typeof seen === 'string';
    const spans = isText ? findSpans(expected, seen) : [];
    const isPartial = spans.some(({ kind, before, after }) =>
      (kind === 'string' ? /\w/ : /[^]/).test(before + after),
    );
    if (isText && isPartial) for (const span of spans) sightings.push({ span, sample: [expected, seen] });
    else append(whole, kindOfWhole(variation, spans[0]?.kind), variation);
  }

  // A token may look like a plain word or number by chance, so the widest kind that was seen stands for all.
  for (const [narrow, wide] of [
    ['string', 'id'],
    ['number', 'id'],
  ] as const) {
    const merged = whole.get(narrow);
    if (!merged || (whole.get(wide)?.length ?? 0) < merged.length) continue;
    whole.set(wide, whole.get(wide)!.concat(merged)).delete(narrow);
  }

  const rules = [...whole].flatMap(([as, own]) =>
    narrowScope(selector, own, stable)
      // Text that is the same in most such events, and wholly different in some, has really changed.
      .filter(({ hidden }) => as !== 'string' || hidden <= own.length)
      .map((scope): LearnedRule => ({
        selector: scope.selector,
        rule: { as, ...(scope.where && { where: scope.where }) },
        ifNoId: as === 'id' ? (isNumeric(own[0]!.expected) ? 'number' : 'string') : undefined,
        sample: [own[0]!.expected, own[0]!.seen],
      })),
  );
  const texts = new Set(stable.map(({ value }) => value).filter((value) => typeof value === 'string'));
  return rules.concat(proposePatterns(sightings, [...texts]).map((pattern) => ({ selector, ...pattern })));
}

function kindOfWhole(
  { path, expected, seen }: Variation,
  ofText: Kind | undefined,
): LearnedRule['rule']['as'] {
  if (Array.isArray(expected)) return 'sort';
  if (typeof expected === 'boolean') return 'any';
  const placeholder = [expected, seen].find(isPlaceholder) as string | undefined;
  if (placeholder) return kindOfPlaceholder(placeholder);
  const isIdKey = /(?:^|[_-])ids?$|[a-z](?:Id|ID)s?$/.test(
    path.findLast((step) => typeof step === 'string') ?? '',
  );
  if (isNumeric(expected)) return isIdKey ? 'id' : 'number';
  return isIdKey || ofText === 'id' ? 'id' : 'string';
}
