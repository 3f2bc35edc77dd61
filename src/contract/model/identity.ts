import { escapeRegExp } from '../../json/regex.js';
import { fieldPath, formatPath, type Path } from '../../json/selector.js';
import { type Condition, parsePattern } from '../../ndjson/pattern.js';
import type { Contract } from '../document/document.js';
import { lineTypesOf } from '../document/event-name.js';
import { createReadingJudge, type Reading, readingsOf } from '../document/name-fields.js';
import { SchemaNode } from './node.js';
import { isPossible } from './possible.js';

/** What an event's name says of a line: it matches the event's pattern, or has these values at these fields. */
export interface Identity {
  schema: SchemaNode;
  /** Each way in which the discriminator may give the name, the likeliest first. None, for a pattern. */
  readings: Reading[];
}

/** `schemas` are all else that holds for the event. They may rule a reading out. */
export function createIdentifier(contract: Contract): (name: string, schemas: SchemaNode[]) => Identity {
  const judge = createReadingJudge(contract);
  return (name, schemas) => {
    const definition = contract.events[name]!;
    const type = lineTypesOf(contract, definition);
    const line = (rest: object): SchemaNode => new SchemaNode({ type, ...rest }, []);
    if (definition.match !== undefined)
      return {
        schema: line({ allOf: [conditionSchema(parsePattern(definition.match), schemas)] }),
        readings: [],
      };

    const valuesOf = (reading: Reading): unknown[] =>
      reading.map(([field, text]) => schemaAt(field, { enum: spelledAs(text) }, schemas));
    const judgedAs = (verdict: string): Reading[] =>
      readingsOf(name, contract.discriminator).filter(
        (reading) =>
          judge(name, reading) === verdict && isPossible([...schemas, line({ allOf: valuesOf(reading) })]),
      );
    const likely = judgedAs('likely');
    const readings = likely.length > 0 ? likely : judgedAs('unlikely');
    if (readings.length < 2) return { schema: line({ allOf: readings.flatMap(valuesOf) }), readings };
    // Each form lacks the fields of the others, so that a consumer can tell them apart.
    const fields = [...new Set(readings.flat().map(([field]) => field))];
    const anyOf = readings.map((reading) => {
      const lacking = fields.filter((field) => !reading.some(([own]) => own === field));
      const absences = lacking
        .map((field) => absenceAt(field, schemas))
        .filter((absence) => isPossible([...schemas, line({ allOf: [absence] })]));
      return { allOf: [...valuesOf(reading), ...absences] };
    });
    return { schema: line({ anyOf }), readings };
  };
}

/** The schema of a line that holds `leaf` at a dotted path, which `schemas` may declare as one flat key. */
export function schemaAt(path: string, leaf: unknown, schemas: SchemaNode[]): unknown {
  return stepsOf(path, schemas).reduceRight(
    (inner, step) =>
      typeof step === 'number'
        ? { type: 'array', prefixItems: itemAt(step, inner), minItems: step + 1 }
        : { type: 'object', properties: { [step]: inner }, required: [step] },
    leaf,
  );
}

/** The schema of a line that has nothing at a dotted path. */
export function absenceAt(path: string, schemas: SchemaNode[]): unknown {
  return stepsOf(path, schemas).reduceRight<unknown>(
    (inner, step) =>
      typeof step === 'number' ? { prefixItems: itemAt(step, inner) } : { properties: { [step]: inner } },
    false,
  );
}

function conditionSchema(condition: Condition, schemas: SchemaNode[]): unknown {
  if ('parts' in condition)
    return { [`${condition.kind}Of`]: condition.parts.map((part) => conditionSchema(part, schemas)) };
  const [first, ...rest] = condition.path;
  const path = formatPath([/^\d+$/.test(String(first)) ? Number(first) : first!, ...rest]);
  switch (condition.kind) {
    case 'absent':
      return absenceAt(path, schemas);
    case 'equals':
      return schemaAt(path, { const: condition.value }, schemas);
    case 'glob':
      return schemaAt(path, { type: 'string', pattern: globPattern(condition.glob) }, schemas);
    default:
      return schemaAt(path, condition.kind === 'object' ? { type: 'object' } : {}, schemas);
  }
}

function globPattern(glob: string): string {
  const literals = glob.split('*').map(escapeRegExp);
  return `^${literals.join('[\\s\\S]*')}$`.replace(/\[\\s\\S\]\*\$$/, '');
}

function stepsOf(path: string, schemas: SchemaNode[]): Path {
  const isFlat =
    path.includes('.') && schemas.some((schema) => schema.fingerprint.includes(JSON.stringify(path)));
  return isFlat ? [path] : fieldPath(path);
}

function itemAt(index: number, schema: unknown): unknown[] {
  return [...Array.from({ length: index }, () => ({})), schema];
}

function spelledAs(text: string): unknown[] {
  if (text === 'true' || text === 'false') return [text, text === 'true'];
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? [text, Number(text)] : [text];
}
