import { append } from '../../json/lists.js';
import { isNumeric } from '../../json/value.js';
import type { EventPattern } from '../pattern.js';
import { isIdKey } from '../redact/fields.js';
import { isPlaceholder } from '../redact/numbering.js';
import type { Kind } from '../redact/rules.js';
import type { Located } from '../redact/stream-rules.js';
import { findStable, narrowScope, type Occurrence } from './scope.js';
import { findSpans, kindOfPlaceholder, type Span } from './spans.js';
import { proposePatterns, type Sighting } from './text-patterns.js';
import { selectorOf, type Variation } from './variations.js';

export interface LearnedRule {
  selector: string;
  rule: { as: Kind | 'sort'; regex?: string; where?: EventPattern | EventPattern[] };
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
  const whole = new Map<Kind | 'sort', Variation[]>();
  const partial: Variation[] = [];
  for (const variation of variations) {
    const own = sightingsOf(variation);
    if (own.some(({ span }) => isPartOfText(span))) partial.push(variation);
    else append(whole, kindOfWhole(variation, own[0]?.span.kind), variation);
  }

  // A token may look like a plain word by chance.
  const words = whole.get('string');
  if (words && (whole.get('id')?.length ?? 0) >= words.length) {
    whole.set('id', whole.get('id')!.concat(words)).delete('string');
  }

  const rules: LearnedRule[] = [];
  // A text that varied only in part is as much to be spared as one that did not vary.
  const spared = stable.concat(
    partial.map(({ source, path, expected }) => ({ source, path, value: expected })),
  );
  for (const [as, own] of whole) {
    const { expected, seen } = own[0]!;
    const reached = spared.filter(
      ({ value }) =>
        (as !== 'sort' || (Array.isArray(value) && value.length > 1)) &&
        (as !== 'number' || isNumeric(value)) &&
        (as !== 'string' || typeof value === 'string'),
    );
    const scopes = narrowScope(selector, own, reached);
    // Where stable text shares the field, the form of the value may be all that tells it apart.
    if (!scopes && typeof expected === 'string' && (as === 'id' || as === 'string'))
      for (const one of own) partial.push(one);
    const ifNoId = as !== 'id' ? undefined : isNumeric(expected) ? 'number' : 'string';
    for (const { selector, where } of scopes ?? []) {
      rules.push({ selector, rule: { as, ...(where && { where }) }, ifNoId, sample: [expected, seen] });
    }
  }
  return rules.concat(proposeForTexts(selector, partial, stable));
}

function proposeForTexts(selector: string, variations: Variation[], stable: Occurrence[]): LearnedRule[] {
  const texts = stable.filter(({ value }) => typeof value === 'string');
  const patterns = proposePatterns(variations.flatMap(sightingsOf), [
    ...new Set(texts.map(({ value }) => value as string)),
  ]);
  return patterns.flatMap((pattern) => {
    const regex = new RegExp(pattern.rule.regex);
    // A timing in the same words as one that varied is equal only by chance.
    const reached =
      pattern.rule.as === 'duration' ? [] : texts.filter(({ value }) => regex.test(value as string));
    const own = variations.filter(
      ({ expected, seen }) => regex.test(expected as string) || regex.test(seen as string),
    );
    return (narrowScope(selector, own, own.length > 0 ? reached : []) ?? []).map(({ selector, where }) => ({
      ...pattern,
      selector,
      rule: { ...pattern.rule, ...(where && { where }) },
    }));
  });
}

function sightingsOf({ expected, seen }: Variation): Sighting[] {
  if (typeof expected !== 'string' || typeof seen !== 'string') return [];
  return findSpans(expected, seen).map((span) => ({ span, sample: [expected, seen] }));
}

/** Whether a pattern would be narrower than a kind for the whole string. */
function isPartOfText({ kind, before, after, values }: Span): boolean {
  if (kind === 'string') return /\w/.test(before + after);
  return before + after !== '' || (kind === 'duration' && !values.some(isPlaceholder));
}

function kindOfWhole({ path, expected, seen }: Variation, ofText: Kind | undefined): Kind | 'sort' {
  if (Array.isArray(expected)) return 'sort';
  if (typeof expected === 'boolean') return 'any';
  const placeholder = [expected, seen].find(isPlaceholder) as string | undefined;
  if (placeholder) return kindOfPlaceholder(placeholder);
  const key = path.findLast((step) => typeof step === 'string') ?? '';
  const isId = isIdKey(key);
  if (isNumeric(expected)) return isId ? 'id' : 'number';
  return isId || ofText === 'id' ? 'id' : 'string';
}
