import { formatPath, type Path } from '../../json/selector.js';
import { isObject } from '../../json/value.js';
import { didYouMean } from '../../messages/suggest.js';

/**
 * What a part of a contract must look like. One description both checks a document
 * and yields the JSON Schema that editors use.
 */
export interface Shape {
  /** Completes "must be …". */
  noun: string;
  schema: Record<string, unknown>;
  /** Whether the value is of this kind. */
  fits(value: unknown): boolean;
  /** Looks inside a value that fits, and throws a `Mistake`. */
  inspect?(value: never, path: Path): void;
}

/** A fault at a path in the document. The loader turns the path into a line and column. */
export class Mistake extends Error {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super(message);
  }
}

export function conform(shape: Shape, value: unknown, path: Path): void {
  if (!shape.fits(value)) {
    const choices = (shape.schema.enum ?? []) as unknown[];
    const isQuoted = typeof value === 'string' && value.trim() !== '' && shape.fits(Number(value));
    const guess = typeof value === 'string' ? didYouMean(value, choices.map(String)) : '';
    const hint = isQuoted ? ' Remove the quotes.' : guess;
    throw new Mistake(path, `${nameOf(path)} must be ${shape.noun}, but is ${describe(value)}.${hint}`);
  }
  shape.inspect?.(value as never, path);
}

export const anything: Shape = { noun: 'a value', schema: {}, fits: () => true };
export const text: Shape = primitive('string', 'text');
export const flag: Shape = primitive('boolean', 'true or false');
export const numeric: Shape = { noun: 'a number', schema: { type: 'number' }, fits: Number.isFinite };
export const empty: Shape = { noun: 'empty', schema: { type: 'null' }, fits: (value) => value === null };

export const regex: Shape = parsedBy(
  (source) => new RegExp(source, 'u'),
  primitive('string', 'a regular expression'),
);

/** A shape whose values must also get through `parse`. What that throws becomes the mistake's message. */
export function parsedBy(parse: (value: never) => unknown, shape: Shape): Shape {
  return {
    ...shape,
    inspect(value, path) {
      try {
        parse(value);
      } catch (error) {
        throw new Mistake(path, (error as Error).message.replace(/\.?$/, '.'));
      }
    },
  };
}

export function whole(minimum: number): Shape {
  return {
    noun: `a whole number from ${minimum}`,
    schema: { type: 'integer', minimum },
    fits: (value) => Number.isInteger(value) && (value as number) >= minimum,
  };
}

export function matching(pattern: RegExp, noun: string): Shape {
  return {
    noun,
    schema: { type: 'string', pattern: pattern.source },
    fits: (value) => typeof value === 'string' && pattern.test(value),
  };
}

export function choice(...values: (string | number)[]): Shape {
  return {
    noun: values.length === 1 ? String(values[0]) : `one of ${values.join(', ')}`,
    schema: { enum: values },
    fits: (value) => values.includes(value as string),
  };
}

export function either(...shapes: Shape[]): Shape {
  const pick = (value: unknown): Shape | undefined => shapes.find((shape) => shape.fits(value));
  return {
    noun: shapes.map((shape) => shape.noun).join(' or '),
    schema: { anyOf: shapes.map((shape) => shape.schema) },
    fits: (value) => pick(value) !== undefined,
    inspect: (value, path) => conform(pick(value)!, value, path),
  };
}

export function list(item: Shape, minItems = 0): Shape {
  return {
    noun: minItems > 0 ? 'a list with at least one item' : 'a list',
    schema: { type: 'array', items: item.schema, ...(minItems > 0 && { minItems }) },
    fits: (value) => Array.isArray(value) && value.length >= minItems,
    inspect: (items: unknown[], path) =>
      items.forEach((value, index) => conform(item, value, [...path, index])),
  };
}

/** A mapping whose keys the author chooses. */
export function mapping(entry: Shape, key?: Shape): Shape {
  return {
    noun: 'a mapping',
    schema: { type: 'object', additionalProperties: entry.schema },
    fits: isObject,
    inspect(entries: object, path) {
      for (const [name, value] of Object.entries(entries)) {
        if (key) conform(key, name, [...path, name]);
        conform(entry, value, [...path, name]);
      }
    },
  };
}

/** A mapping with fixed keys, each with its description for editors. Keys that start with `x-` are the author's. */
export function record(fields: Record<string, [Shape, string]>, required: string[] = []): Shape {
  const known = Object.keys(fields);
  const properties = Object.entries(fields).map(([key, [shape, description]]) => [
    key,
    { description, ...shape.schema },
  ]);
  return {
    noun: 'a mapping',
    schema: {
      type: 'object',
      ...(required.length > 0 && { required }),
      properties: Object.fromEntries(properties),
      patternProperties: { '^x-': true },
      additionalProperties: false,
    },
    fits: isObject,
    inspect(entries: object, path) {
      for (const [key, value] of Object.entries(entries)) {
        if (key.startsWith('x-') || value === undefined) continue;
        if (!known.includes(key)) {
          const hint = didYouMean(key, known) || ` The keys are ${known.join(', ')}.`;
          throw new Mistake([...path, key], `unknown key "${key}" in ${nameOf(path)}.${hint}`);
        }
        conform(fields[key]![0], value, [...path, key]);
      }
      const missing = required.find((key) => Reflect.get(entries, key) === undefined);
      if (missing) throw new Mistake(path, `${nameOf(path)} needs "${missing}". ${fields[missing]![1]}`);
    },
  };
}

/** Such as `order[2].after`. */
export function nameOf(path: Path): string {
  return formatPath(path) || 'the contract';
}

function primitive(type: string, noun: string): Shape {
  return { noun, schema: { type }, fits: (value) => typeof value === type };
}

function describe(value: unknown): string {
  if (value === null) return 'empty';
  if (Array.isArray(value)) return value.length === 0 ? 'an empty list' : 'a list';
  if (isObject(value)) return 'a mapping';
  return typeof value === 'string'
    ? JSON.stringify(value.slice(0, 60))
    : `the ${typeof value} ${value as number}`;
}
