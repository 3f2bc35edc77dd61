import { formatPath, type Path } from '../../json/selector.js';
import { isObject } from '../../json/value.js';
import { Secrets } from '../../secrets/secrets.js';
import { roleOfKey } from '../redact/fields.js';

export type Label = string | number | boolean;

/** The short plain values near the top of an event, by field, which a pattern could choose it by. None is a secret. */
export function labelsOf(event: unknown): Map<string, Label> {
  const labels = new Map<string, Label>();
  let level: [Path, unknown][] = [[[], new Secrets().event(event)]];
  for (let depth = 0; depth < 3; depth++) {
    level = level.flatMap(([path, value]): [Path, unknown][] => {
      if (isObject(value))
        return Object.keys(value)
          .slice(0, 50)
          .flatMap((key) => (mayLabel(key) ? [[[...path, key], value[key]]] : []));
      return Array.isArray(value) && depth === 0 ? value.slice(0, 5).map((item, at) => [[at], item]) : [];
    });
    for (const [path, value] of level) if (isLabel(value)) labels.set(formatPath(path), value);
  }
  return labels;
}

/** A timing is no label. */
function mayLabel(key: string): boolean {
  return !/time|duration/.test(roleOfKey(key, undefined, false) ?? '');
}

function isLabel(value: unknown): value is Label {
  if (typeof value === 'string') return value.length <= 200 && !/[*\n]|<SECRET>/.test(value);
  return typeof value === 'number' || typeof value === 'boolean';
}
