import { setMember } from '../../json/value.js';
import { fieldsOf, isInteger, itemSchemas, rangeOf, tupleLength, valuesOf } from '../model/limits.js';
import type { SchemaNode } from '../model/node.js';
import { admits, simplify } from '../model/possible.js';
import { intersect, type Primitive, type Variant, variantsOf } from '../model/variant.js';
import { annotation, formsOf } from './outline.js';

/**
 * A value for a reader to look at, the same each time, without the optional fields named in `avoided`.
 * A text that a pattern defines may not match it.
 */
export function exampleOf(schemas: SchemaNode[], avoided: string[]): unknown {
  let budget = 500;

  function value(all: SchemaNode[], name: string, depth: number): unknown {
    const forms = formsOf(all);
    const given = [...((annotation(all, 'examples') ?? []) as unknown[]), annotation(all, 'default')];
    // The envelope's example of a field may not suit this event, which narrows it.
    const suits = (one: unknown): boolean =>
      forms === 'any' ||
      (Object(one) === one
        ? all.length === 1
        : forms.some(
            (form) => form.type === (one === null ? 'null' : typeof one) && admits(form, one as Primitive),
          ));
    const stated = given.find((one) => one !== undefined && suits(one));
    if (stated !== undefined) return stated;
    if (forms === 'any') return '…';
    // Null, where it is allowed, ends a recursive value.
    const form = forms.find(({ type }) => (type === 'null') === depth > 3) ?? forms[0];
    if (!form || depth > 20 || budget-- < 0) return null;
    if (form.values) return form.values[0];
    if (form.type === 'object') return object(form, depth);
    if (form.type !== 'array') return primitive(form, name);
    const { min, max } = rangeOf(form);
    const length = Math.min(max, 20, Math.max(min, depth < 3 ? tupleLength(form) || 1 : 0));
    return Array.from({ length }, (_, at) => value(itemSchemas(form, at), name, depth + 1));
  }

  function object(start: Variant, depth: number): unknown {
    // Meeting each condition in turn gives a value that no condition objects to.
    const form = start.conditions.reduce((narrowed, { when }) => {
      const met = variantsOf([
        when,
        when.restated({ required: Object.keys(when.keywords.properties ?? {}) }),
      ]);
      return simplify(intersect([narrowed], met))[0] ?? narrowed;
    }, start);
    const isFree =
      depth < 3 && form.excluded.length + form.conditions.length === 0 && rangeOf(form).max === Infinity;
    const result = {};
    for (const [name, { required, schemas: inner, declaration }] of fieldsOf(form)) {
      // An optional field of the envelope may be meant for other events.
      const isOwn = (depth > 0 || declaration.path[0] !== 'envelope') && !avoided.includes(name);
      if (required || (isFree && isOwn && formsOf(inner).length > 0))
        setMember(result, name, value(inner, name, depth + 1));
    }
    return result;
  }

  return value(schemas, 'text', 0);
}

const byFormat: Record<string, string> = {
  'date-time': '2024-01-01T00:00:00.000Z',
  'iso-date-time': '2024-01-01T00:00:00.000Z',
  date: '2024-01-01',
  time: '00:00:00Z',
  'iso-time': '00:00:00',
  duration: 'PT1S',
  uuid: '00000000-0000-4000-8000-000000000000',
  uri: 'https://example.com/',
  url: 'https://example.com/',
  email: 'user@example.com',
  hostname: 'example.com',
  ipv4: '192.0.2.1',
  ipv6: '2001:db8::1',
  'json-pointer': '/a',
  byte: 'AA==',
};

function primitive(form: Variant, name: string): Primitive {
  const { min, max } = rangeOf(form);
  if (form.type === 'number') {
    const step = Math.max(isInteger(form) ? 1 : 0, ...valuesOf<number>(form, 'multipleOf')) || 1;
    // Rounded, since 3 * 0.1 is not a multiple of 0.1 as it is printed.
    const next = Number(((Math.floor(min / step) + 1) * step).toPrecision(15));
    const candidates = [0, 1, min, next, max, max - 1, (min + max) / 2];
    return candidates.find((one) => Number.isFinite(one) && admits(form, one)) ?? 0;
  }
  const [format = ''] = valuesOf<string>(form, 'format');
  const [pattern] = valuesOf<string>(form, 'pattern');
  const prefix = /^\^?([\w:/-]*)/.exec(pattern ?? '')![1]!;
  const plain = `<${name}>`.padEnd(Math.min(min, 200), '.');
  const filled = ['a', '0', 'A'].map((filler) =>
    prefix.padEnd(Math.min(200, Math.max(min, prefix.length + 1)), filler),
  );
  const candidates = [
    ...(Object.hasOwn(byFormat, format) ? [byFormat[format]!] : []),
    prefix + plain,
    ...filled,
    prefix,
  ];
  return candidates.find((one) => admits(form, one)) ?? `<text that matches ${pattern ?? format}>`;
}
