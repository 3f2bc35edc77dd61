import type { ErrorObject } from 'ajv/dist/2020.js';
import { formatPath, type Path } from '../../json/selector.js';
import { isObject, type JsonObject } from '../../json/value.js';
import type { Finding } from '../../messages/finding.js';
import { counted } from '../../messages/plural.js';
import { didYouMean, nearest } from '../../messages/suggest.js';
import { foldName } from '../../secrets/names.js';
import type { Show } from './occurrence.js';

export type Violation = Pick<Finding, 'rule' | 'message' | 'path' | 'expected' | 'seen'>;

export interface SchemaContext {
  event: unknown;
  show: Show;
  /** Whether the contract mentions a field of this name for the event. */
  declares(field: string): boolean;
}

/** Puts one of Ajv's errors into words: the field, what was expected and what was seen. */
export function describeSchemaError(error: ErrorObject, context: SchemaContext): Violation {
  const path = stepsTo(error.instancePath, context.event);
  const { keyword, params, data } = error;
  const rule = `schema/${keyword === 'false schema' ? 'false' : keyword}`;
  const violation = (at: Path, says: string, expected: string, seen: string): Violation => {
    const field = formatPath(at) || undefined;
    return { rule, message: `${field ?? 'The event'} ${says}`, path: field, expected, seen };
  };
  const missing: unknown = params.missingProperty;
  if (typeof missing === 'string') {
    const hint = guessWhereabouts(missing, path, data as JsonObject, context);
    return violation([...path, missing], `is missing.${hint}`, 'present', 'missing');
  }

  const extra = extraField(error);
  if (extra !== undefined || keyword === 'false schema') {
    const at = extra === undefined ? path : [...path, extra];
    const seen = context.show(extra === undefined ? data : (data as Record<string, unknown>)[extra], at);
    const absent = Object.keys(error.parentSchema?.properties ?? {}).filter((key) => !(key in Object(data)));
    return violation(at, `is not allowed.${didYouMean(extra ?? '', absent)}`, 'absent', seen);
  }

  const expected = expectation(error);
  const seen = sizeOf(keyword, data) ?? context.show(data, path);
  const choices = [params.allowedValues ?? params.allowedValue]
    .flat()
    .filter((one) => typeof one === 'string');
  const hint = typeof data === 'string' && keyword === 'enum' ? didYouMean(data, choices) : '';
  return violation(path, `should be ${expected}, but is ${seen}.${hint}`, expected, seen);
}

/** A question about where a missing field went, or nothing. */
function guessWhereabouts(
  missing: string,
  parent: Path,
  siblings: JsonObject,
  context: SchemaContext,
): string {
  const pathOf = (...keys: string[]): string => formatPath([...parent, ...keys]);
  const undeclared = Object.keys(siblings).filter((key) => !context.declares(key));
  // Unrelated short names such as `path` and `at` are two edits apart, so a misspelling must share the first letter.
  const alike = undeclared.filter((key) => key[0]?.toLowerCase() === missing[0]?.toLowerCase());
  const renamed = nearest(missing, alike) ?? newName(missing, undeclared);
  const home = Object.keys(siblings).find(
    (key) => isObject(siblings[key]) && Object.hasOwn(siblings[key], missing),
  );
  if (renamed !== undefined) return ` Is ${pathOf(renamed)} its new name?`;
  if (home !== undefined) return ` Has it moved to ${pathOf(home, missing)}?`;
  if (undeclared.length === 0 || undeclared.length > 5) return '';
  return ` Is its new name one of ${undeclared.map((key) => pathOf(key)).join(', ')}?`;
}

/** Guesses a missing field's new name: one that contains it (`filePath` for `path`), or the only undeclared field. */
function newName(missing: string, undeclared: string[]): string | undefined {
  const related = undeclared.filter((name) => foldName(name).includes(foldName(missing)));
  return [related, undeclared].find((names) => names.length === 1)?.[0];
}

const typeNames: Record<string, string> = {
  object: 'an object',
  array: 'an array',
  string: 'a string',
  number: 'a number',
  integer: 'an integer',
  boolean: 'a boolean',
  null: 'null',
};
const comparisons: Record<string, string> = { '>=': 'at least', '<=': 'at most', '>': 'above', '<': 'below' };
const sizeUnits: Record<string, string> = { Length: 'character', Items: 'item', Properties: 'field' };

function expectation({ keyword, params, schema }: ErrorObject): string {
  switch (keyword) {
    case 'type':
      return [schema as string]
        .flat()
        .map((type) => typeNames[type])
        .join(' or ');
    case 'const':
      return JSON.stringify(schema);
    case 'enum':
      return `one of ${(schema as unknown[]).map((value) => JSON.stringify(value)).join(', ')}`;
    case 'pattern':
      return `text that matches /${params.pattern}/`;
    case 'format':
      return `in the format ${params.format}`;
    case 'multipleOf':
      return `a multiple of ${params.multipleOf}`;
    case 'uniqueItems':
      return `free of repeats (items ${Math.min(params.i, params.j)} and ${Math.max(params.i, params.j)} are equal)`;
    case 'contains':
      return 'an array with the right number of items that match its "contains" schema';
    case 'not':
      return `anything but ${JSON.stringify(schema)}`;
    case 'anyOf':
    case 'oneOf':
      if (params.passingSchemas) return 'a match for only one of its alternatives';
      return [...new Set((params.branches as ErrorObject[][]).map(alternative))].join(' or ');
  }
  if (params.comparison) return `${comparisons[params.comparison as string]} ${params.limit}`;
  const bound = keyword.startsWith('min') ? 'at least' : 'at most';
  return `${bound} ${counted(params.limit as number, sizeUnits[keyword.slice(3)] ?? 'item')}`;
}

/** What one branch of a union asks for, told by the error that best sets it apart. */
function alternative(errors: ErrorObject[]): string {
  const error = errors.find(({ keyword }) => keyword === 'const') ?? errors[0]!;
  const field = error.instancePath.slice(1).replaceAll('/', '.');
  const missing = error.params.missingProperty as string | undefined;
  const extra = extraField(error);
  let wanted: string;
  if (missing !== undefined) wanted = `an object with ${missing}`;
  else if (extra !== undefined) wanted = `an object without ${extra}`;
  else wanted = error.keyword === 'false schema' ? 'absent' : expectation(error);
  return field ? `one whose ${field} is ${wanted}` : wanted;
}

function extraField({ params }: ErrorObject): string | undefined {
  return params.additionalProperty ?? params.unevaluatedProperty ?? params.propertyName;
}

function sizeOf(keyword: string, data: unknown): string | undefined {
  const unit = sizeUnits[keyword.slice(3)];
  if (unit === undefined) return undefined;
  return counted(
    typeof data === 'string' ? Array.from(data).length : Object.keys(data as object).length,
    unit,
  );
}

function stepsTo(pointer: string, event: unknown): Path {
  let value = event;
  return pointer
    .split('/')
    .slice(1)
    .map((escaped) => {
      const key = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
      const step = Array.isArray(value) ? Number(key) : key;
      value = (value as Record<string, unknown>)[key];
      return step;
    });
}
