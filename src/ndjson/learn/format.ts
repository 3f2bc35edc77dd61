import { stringify } from 'yaml';
import { canonicalJson } from '../../json/canonical.js';
import { append } from '../../json/lists.js';
import { excerptsAround } from '../diff/diff.js';
import type { Rules } from '../redact/rules.js';
import type { LearnedRule } from './propose.js';

/** YAML for `--rules` or a contract's `volatile`: the given rules and the learned ones, each with its sample. */
export function formatLearnedRules(
  learned: readonly LearnedRule[],
  given: Rules = {},
  mask: (text: string) => string = String,
): string {
  const entries = new Map<string, string[]>();
  for (const [selector, rule] of Object.entries(given)) {
    for (const one of [rule].flat()) append(entries, selector, inline(one));
  }
  for (const { selector, rule, sample } of learned) {
    const [a, b] = excerptsAround(mask(canonicalJson(sample[0])), mask(canonicalJson(sample[1])), 60);
    // YAML takes these for line breaks, even in a comment.
    const comment = `${a} → ${b}`.replace(/[\x7f-\x9f\u2028\u2029\ufeff]/g, ' ');
    append(entries, selector, `${inline(Object.keys(rule).length === 1 ? rule.as : rule)} # ${comment}`);
  }
  if (entries.size === 0) return '{}\n';
  const list = (rules: string[]): string =>
    rules.length > 1 ? rules.map((one) => `\n  - ${one}`).join('') : ` ${rules[0]}`;
  return [...entries].map(([selector, rules]) => `${inline(selector)}:${list(rules)}\n`).join('');
}

function inline(value: unknown): string {
  return stringify(value, {
    collectionStyle: 'flow',
    lineWidth: 0,
    singleQuote: true,
    blockQuote: false,
  }).trimEnd();
}
