import { tolerate } from '../../host/tolerate.js';
import { append } from '../../json/lists.js';
import type { Path } from '../../json/selector.js';
import { isObject } from '../../json/value.js';
import { formOfDuration, formOfTime, MACHINE_TIME_IN_TEXT, numberIn } from '../forms.js';
import type { Located } from '../redact/stream-rules.js';

/** A value that has the same placeholder in both streams, and another notation, unit or type behind it. */
export interface FormChange {
  path: Path;
  placeholder: string;
  expected: string;
  seen: string;
}

/** Compares what the placeholders of two paired events stand for. It needs the `text` of their lines. */
export function findFormChanges(expected: Located, seen: Located): FormChange[] {
  if (expected.text === undefined || seen.text === undefined || expected.text === seen.text) return [];
  const theirs = hiddenValuesOf(seen);
  const changes: FormChange[] = [];
  for (const [place, ours] of hiddenValuesOf(expected)) {
    const others = theirs.get(place);
    // Otherwise the redacted events differ too, or one of the streams was redacted already.
    if (others?.length !== ours.length) continue;
    const at = ours.findIndex((one, index) => !haveOneForm(one, others[index]!));
    if (at === -1) continue;
    const [before, after] = [ours[at]!, others[at]!];
    const [expectedForm, seenForm] = [before, after].map((one) =>
      before.form === after.form ? (formOfTime(one.value) ?? one.form) : one.form,
    );
    changes.push({
      path: after.path,
      placeholder: after.placeholder,
      expected: expectedForm!,
      seen: seenForm!,
    });
  }
  return changes;
}

interface Hidden {
  path: Path;
  placeholder: string;
  value: unknown;
  form: string;
}

const typeOf = (value: unknown): string => (typeof value === 'string' ? 'text' : 'number');
const FORMS = new Map<unknown, (value: unknown) => string | undefined>([
  ['<TS>', formOfTime],
  ['<DURATION>', formOfDuration],
  ['<PID>', typeOf],
  ['<PORT>', typeOf],
]);
const TIMES = new RegExp(MACHINE_TIME_IN_TEXT, 'g');

function haveOneForm(a: Hidden, b: Hidden): boolean {
  if (a.form !== b.form || a.placeholder !== '<DURATION>')
    return a.form === b.form || a.placeholder !== b.placeholder;
  // A duration whose start was never set is the time itself, which no jitter reaches.
  const [short, long] = [numberIn(a.value), numberIn(b.value)].sort((x, y) => x - y) as [number, number];
  return !(long > 1e7 * Math.max(short, 1) && formOfTime(long));
}

/** The raw values behind an event's placeholders, by field, in the order of their forms. */
function hiddenValuesOf({ event, text }: Located): Map<string, Hidden[]> {
  // Rules may sort and drop, so the redacted event tells only in which fields to look.
  const keys = new Set<string>();
  const shown = new Map<string, string>();
  walk(
    event,
    (key) => !key.includes('<') && Boolean(keys.add(key)),
    (value, place) => {
      if (FORMS.has(value)) shown.set(place, value as string);
      else if (typeof value === 'string' && value.includes('<TS>') && !shown.has(place)) shown.set(place, '');
    },
  );
  const hidden = new Map<string, Hidden[]>();
  if (shown.size === 0) return hidden;
  walk(
    parse(text!),
    (key) => keys.has(key),
    (raw, place, path) => {
      if (!shown.has(place) || raw === null || typeof raw === 'boolean' || FORMS.has(raw)) return;
      const placeholder = shown.get(place) || '<TS>';
      const formOf = FORMS.get(placeholder)!;
      const whole = shown.get(place) ? formOf(raw) : undefined;
      for (const value of whole ? [raw] : (typeof raw === 'string' && raw.match(TIMES)) || []) {
        const form = whole ?? formOf(value);
        if (form) append(hidden, place, { path: [...path], placeholder, value, form });
      }
    },
  );
  for (const values of hidden.values())
    values.sort((a, b) => (a.form < b.form ? -1 : a.form > b.form ? 1 : 0));
  return hidden;
}

/** Visits each plain value. `place` names its field without indexes, and a key that is not steady is `*`. */
function walk(
  event: unknown,
  isSteady: (key: string) => boolean,
  visit: (value: unknown, place: string, path: Path) => void,
): void {
  const path: (string | number)[] = [];
  function descend(value: unknown, place: string, step?: string | number): void {
    if (step !== undefined) path.push(step);
    if (Array.isArray(value)) value.forEach((item, at) => descend(item, `${place}[]`, at));
    else if (!isObject(value)) visit(value, place, path);
    else {
      for (const key in value) {
        const name = isSteady(key) ? key : '*';
        descend(value[key], `${place}.${name}`, name);
      }
    }
    path.pop();
  }
  descend(event, '');
}

function parse(line: string): unknown {
  return tolerate(() => JSON.parse(line)) ?? { $text: line };
}
