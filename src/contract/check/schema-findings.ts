import { boundedRegExp } from '../../json/backtracking/bounded.js';
import { formatPath, type Path } from '../../json/selector.js';
import type { JsonObject } from '../../json/value.js';
import type { Finding } from '../../messages/finding.js';
import { counted } from '../../messages/plural.js';
import { didYouMean } from '../../messages/suggest.js';
import { hasFormat } from '../model/formats.js';
import type { Fault } from '../schema/causes.js';
import { guessWhereabouts } from '../schema/whereabouts.js';
import type { Show } from './occurrence.js';

export type Violation = Pick<Finding, 'rule' | 'message' | 'path' | 'expected' | 'seen'>;

export interface SchemaContext {
  show: Show;
  /** Whether the contract mentions a field of this name for the event. */
  declares: (field: string) => boolean;
}

/** Puts a fault into words: the field, what was expected and what was seen. */
export function describeSchemaError(fault: Fault, { show, declares }: SchemaContext): Violation {
  const { keyword, schema, value, path, missing, extra } = fault;
  const violation = (at: Path, says: string, expected: string, seen: string): Violation => {
    const field = formatPath(at) || undefined;
    return {
      rule: `schema/${keyword}`,
      message: `${field ?? 'The event'} ${says}`,
      path: field,
      expected,
      seen,
    };
  };
  if (missing !== undefined) {
    return violation(
      [...path, missing],
      `is missing.${guessWhereabouts(fault, declares)}`,
      'present',
      'missing',
    );
  }
  if (keyword === 'false') return violation(path, 'is not allowed.', 'absent', show(value, path));
  if (extra !== undefined) {
    const [at, holder] = [[...path, extra], value as JsonObject];
    const absent = Object.keys(schema.properties ?? {}).filter((key) => !Object.hasOwn(holder, key));
    return violation(
      at,
      `is not allowed.${didYouMean(String(extra), absent)}`,
      'absent',
      show(holder[extra], at),
    );
  }
  const expected = expectation(fault);
  const seen = sizeOf(keyword, value) ?? show(value, path);
  const hint = typeof value === 'string' ? adviceOnText(fault, value) : '';
  return violation(path, `should be ${expected}, but is ${seen}.${hint}`, expected, seen);
}

/** Besides a misspelling, it names the change to make where a generator's schema may say less than was meant. */
function adviceOnText({ keyword, schema }: Fault, text: string): string {
  if (keyword === 'enum')
    return didYouMean(
      text,
      (schema.enum as unknown[]).filter((one) => typeof one === 'string'),
    );
  if (keyword === 'pattern' && boundedRegExp(schema.pattern as string, 'iu').test(text)) {
    return ' Only the case differs. A pattern has no i flag, so to allow that, give both cases, as in [Aa].';
  }
  const [wider, difference] = (keyword === 'format' && widerFormats.get(schema.format as string)) || [];
  return wider && hasFormat(wider, text) ? ` ${difference} To allow that, write "format: ${wider}".` : '';
}

const widerFormats = new Map([
  ['date-time', ['iso-date-time', 'It has no time zone.']],
  ['time', ['iso-time', 'It has no time zone.']],
  ['email', ['idn-email', 'It is not ASCII.']],
  ['hostname', ['idn-hostname', 'It is not ASCII.']],
]);

const typeNames: Record<string, string> = {
  object: 'an object',
  array: 'an array',
  string: 'a string',
  number: 'a number',
  integer: 'an integer',
  boolean: 'a boolean',
  null: 'null',
};
const comparisons: Record<string, string> = {
  minimum: 'at least',
  maximum: 'at most',
  exclusiveMinimum: 'above',
  exclusiveMaximum: 'below',
};
const sizeUnits: Record<string, string> = { Length: 'character', Items: 'item', Properties: 'field' };

function expectation({ keyword, schema, params, branches }: Fault): string {
  const limit = schema[keyword];
  switch (keyword) {
    case 'false':
      return 'absent';
    case 'type':
      return [limit as string]
        .flat()
        .map((type) => typeNames[type])
        .join(' or ');
    case 'const':
      return JSON.stringify(limit);
    case 'enum':
      return `one of ${(limit as unknown[]).map((choice) => JSON.stringify(choice)).join(', ')}`;
    case 'pattern':
      return `text that matches /${limit as string}/`;
    case 'format':
      return `in the format ${limit as string}`;
    case 'multipleOf':
      return `a multiple of ${limit as number}`;
    case 'uniqueItems':
      return `free of repeats (items ${([params.i, params.j] as number[]).sort((a, b) => a - b).join(' and ')} are equal)`;
    case 'items':
      return `at most ${counted(params.limit as number, 'item')}`;
    case 'contains':
      return 'an array with the right number of items that match its "contains" schema';
    case 'not':
      return `anything but ${JSON.stringify(limit)}`;
    case 'anyOf':
    case 'oneOf':
      if (!branches) return 'a match for only one of its alternatives';
      return [...new Set(branches.map(alternative))].join(' or ');
  }
  if (comparisons[keyword]) return `${comparisons[keyword]} ${limit as number}`;
  const bound = keyword.startsWith('min') ? 'at least' : 'at most';
  return `${bound} ${counted(limit as number, sizeUnits[keyword.slice(3)]!)}`;
}

/** What one member of a union asks for, told by the fault that best sets it apart. */
function alternative(faults: Fault[]): string {
  const fault = faults.find(({ keyword }) => keyword === 'const') ?? faults[0]!;
  const { path, missing, extra, branches } = fault;
  let wanted: string;
  if (missing !== undefined) wanted = `an object with ${missing}`;
  else if (typeof extra === 'number') wanted = `an array without an item ${extra}`;
  else if (extra !== undefined) wanted = `an object without ${extra}`;
  // Spelling out the unions within a recursive union would double the text at each level.
  else if (branches?.flat().some((inner) => inner.branches && inner.path.length > 0))
    wanted = 'a match for one of its alternatives';
  else wanted = expectation(fault);
  return path.length > 0 ? `one whose ${formatPath(path)} is ${wanted}` : wanted;
}

function sizeOf(keyword: string, value: unknown): string | undefined {
  const unit = keyword === 'items' ? 'item' : sizeUnits[keyword.slice(3)];
  if (unit === undefined) return undefined;
  return counted(
    typeof value === 'string' ? Array.from(value).length : Object.keys(value as object).length,
    unit,
  );
}
