import { formatPath } from '../../json/selector.js';
import { isObject } from '../../json/value.js';
import { compileCondition, type EventPattern, parsePattern } from '../pattern.js';
import { type Label, labelsOf } from './labels.js';
import type { Measured } from './order.js';

export interface Group {
  where: EventPattern | EventPattern[];
  by?: string;
}

/** Groups that would free the order of the racing events, those that guard the most first. */
export function candidateGroups(runs: Measured[][], racing: Measured[], names: readonly string[]): Group[] {
  const [first, ...others] = runs.map((run) => run.map(({ source }) => labelsOf(source.event)));
  const own = racing.map(({ source }) => labelsOf(source.event));
  const fields = [...own[0]!.keys()]
    .filter((field) => own.every((labels) => labels.has(field)))
    .map((field) => {
      const values = new Set(own.map((labels) => labels.get(field)!));
      const count = (run: Map<string, Label>[]): number =>
        run.filter((labels) => values.has(labels.get(field)!)).length;
      const covered = count(first!);
      const isSteady = values.size <= MAX_CHOICES && others.every((run) => count(run) === covered);
      return { field, values: [...values], covered, isSteady, isName: names.includes(field) };
    });

  // Any event of a racing kind may race in a later run, so a name or one shared value says more than a list of values.
  const rank = ({ isName, values, covered }: (typeof fields)[number]): number =>
    covered === first!.length ? 3 : isName ? 0 : values.length === 1 ? 1 : 2;
  const best = fields
    .filter(({ isSteady }) => isSteady)
    .sort(
      (a, b) =>
        rank(a) - rank(b) ||
        (rank(a) === 0 ? names.indexOf(a.field) - names.indexOf(b.field) : a.covered - b.covered),
    )[0];
  const patterns: Group['where'][] = best
    ? [{ [best.field]: best.values.length === 1 ? best.values[0]! : best.values }]
    : [];
  // Lines of a log may have nothing but their first words to tell them from the rest.
  if (!best || rank(best) === 3) {
    for (const { field, values } of fields) {
      const start = sharedStart(values);
      if (start && values.length > 1) patterns.unshift({ [field]: `${start}*` });
    }
  }
  const present = presentFields(racing);
  if (present.length > 0) patterns.push(present.length === 1 ? present[0]! : present);

  return patterns.flatMap((where) => {
    const applies = compileCondition(parsePattern(where));
    const chosen = first!.filter((_, at) => applies(runs[0]![at]!.source.event));
    // A lane is one producer's events. The fewer the lanes, the more order is kept.
    const lanes = fields
      .map(({ field, isName }) => ({
        field,
        isName,
        count: new Set(chosen.map((labels) => labels.get(field))).size,
      }))
      .filter(({ count }) => count > 1 && count < chosen.length)
      .sort((a, b) => Number(a.isName) - Number(b.isName) || a.count - b.count);
    return [...lanes.slice(0, MAX_CHOICES).map(({ field }) => ({ where, by: field })), { where }];
  });
}

const MAX_CHOICES = 8;

/** The whole words and signs that all the labels start with, if they hold no digit. */
function sharedStart(labels: Label[]): string {
  const [first, ...others] = labels.map((label) => (typeof label === 'string' ? label : ''));
  let start = /^\D*/.exec(first!)![0];
  while (!others.every((other) => other.startsWith(start)) || /[A-Za-z]$/.test(start))
    start = start.slice(0, -1);
  return start;
}

/** Patterns that choose the events by a field that they have. */
function presentFields(racing: Measured[]): EventPattern[] {
  const keys = racing.map(({ source: { event } }) =>
    isObject(event)
      ? Object.keys(event).map((key) => formatPath([key]))
      : Array.isArray(event)
        ? ['[0]']
        : [],
  );
  const shared = keys[0]!.find((key) => keys.every((own) => own.includes(key)));
  const chosen = new Set(shared ? [shared] : keys.flatMap((own) => own.slice(0, 1)));
  return [...chosen].map((field) => ({ [field]: { exists: true } }));
}
