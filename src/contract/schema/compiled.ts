// Ajv has the last word on a schema, with the keywords that it gets wrong replaced. It sees only JSON Schema 2020-12
// with plain pointers, into which the loader has restated every other dialect.
import { createRequire } from 'node:module';
import type { Ajv2020, AnySchemaObject, ErrorObject, ValidateFunction } from 'ajv/dist/2020.js';
import { cached } from '../../json/cached.js';
import { findRoundedNumbers } from '../../json/exact.js';
import type { Path } from '../../json/selector.js';
import type { ExactNumber, JsonObject } from '../../json/value.js';
import type { JsonSchema } from '../document/document.js';
import { hasFormat, isNumberFormat } from '../model/formats.js';
import { isMultiple } from './multiple.js';
import { regExpFor } from './pattern.js';
import { pointerTo } from './pointer.js';
import { fieldNamesIn, targetOf, walkSchema } from './standalone.js';
import { leftOver, type Parts } from './unevaluated.js';

/** A standalone schema as Ajv compiles it. A part of it is compiled by itself when it is first asked about. */
export class CompiledSchema implements Parts {
  readonly accepts: (event: unknown) => boolean;
  /** Whether the verdict may depend on digits that parsing loses. If so, call `setLine` before each event. */
  readonly needsLine: boolean;
  readonly #ajv: Ajv2020;
  readonly #id = `schema${compiled.size}`;
  readonly #paths = new Map<unknown, Path>();
  readonly #functions = new Map<unknown, ValidateFunction>();

  /** `root` is a copy that this may change. */
  constructor(readonly root: JsonSchema) {
    const formats = new Set<string>();
    walkSchema(root, (schema, path) => {
      exposeProtoField(schema);
      // Unless it has to count, Ajv lets an empty array pass `contains` if the array before it did.
      if (schema.contains !== undefined) schema.maxContains ??= Number.MAX_SAFE_INTEGER;
      owners.set(schema, this);
      this.#paths.set(schema, path);
      if (typeof schema.format === 'string') formats.add(schema.format);
    });
    const ownProperties = [...fieldNamesIn(root)].some((name) => name in Object.prototype);
    this.#ajv = cached(instances, ownProperties, () => createAjv(ownProperties));
    for (const name of formats) {
      const validate = (value: string | number): boolean => hasFormat(name, value);
      this.#ajv.addFormat(name, isNumberFormat(name) ? { type: 'number', validate } : validate);
    }
    this.#ajv.addSchema(root, this.#id);
    this.accepts = this.#functionFor(root);
    this.needsLine = [...this.#paths.keys()].some((schema) => 'multipleOf' in (schema as JsonObject));
  }

  /** Ajv's errors for a value under the whole schema or any part of it. */
  errorsOf(schema: JsonSchema, value: unknown): ErrorObject[] {
    const validate = this.#functionFor(schema);
    return validate(value) ? [] : validate.errors!;
  }

  passes(schema: JsonSchema, value: unknown): boolean {
    return typeof schema === 'boolean' ? schema : this.#functionFor(schema)(value);
  }

  targetOf(reference: unknown): JsonSchema {
    return targetOf(this.root, reference);
  }

  #functionFor(schema: JsonSchema): ValidateFunction {
    return cached(this.#functions, schema, () => {
      if (typeof schema === 'boolean') return this.#ajv.compile(schema);
      const pointer = schema === this.root ? '' : pointerTo(this.#paths.get(schema)!);
      return this.#ajv.getSchema(this.#id + pointer) as ValidateFunction;
    });
  }
}

/** Compiles a standalone schema when it is first asked for, and loads Ajv with the first of them. */
export function compileSchema(schema: JsonSchema): CompiledSchema {
  const text = JSON.stringify(schema);
  if (compiled.size >= 2000) for (const cache of [compiled, instances]) cache.clear();
  return cached(compiled, text, () => new CompiledSchema(JSON.parse(text) as JsonSchema));
}

/** Gives `multipleOf` the text that the next event was parsed from, since Ajv hands a keyword only the value. */
export function setLine(text: string): void {
  line = text;
  rounded = undefined;
}

/** Keyed by the schema's text, since events share schemas, and a contract built in code is read anew for each stream. */
const compiled = new Map<string, CompiledSchema>();
const instances = new Map<boolean, Ajv2020>();
const owners = new WeakMap<object, CompiledSchema>();
let line = '';
let rounded: Map<number, ExactNumber> | undefined;

function asWritten(value: number): number | ExactNumber {
  return (rounded ??= findRoundedNumbers(line)).get(value) ?? value;
}

function createAjv(ownProperties: boolean): Ajv2020 {
  const library = createRequire(import.meta.url)('ajv/dist/2020.js') as { Ajv2020: typeof Ajv2020 };
  const regExp = Object.assign((source: string) => regExpFor(source), { code: 'regExpFor' });
  const ajv = new library.Ajv2020({
    // The loader has checked the schema, and compiling the meta-schema would double the start-up time.
    meta: false,
    validateSchema: false,
    strict: false,
    code: { optimize: false, regExp },
    messages: false,
    allErrors: true,
    verbose: true,
    // Slower, so only for a schema with a field that every object inherits, such as `constructor`.
    ownProperties,
  });
  // Nothing reads Ajv's account of what was evaluated, so it need not keep one.
  ajv.opts.unevaluated = false;
  const restPasses = (rest: JsonSchema, value: JsonObject, schema?: AnySchemaObject): boolean => {
    const owner = owners.get(schema!)!;
    return leftOver(schema!, value, owner).every((step) => owner.passes(rest, value[step]));
  };
  const replacements = [
    ['multipleOf', 'number', (step: number, value: number) => isMultiple(asWritten(value), step)],
    ['unevaluatedProperties', 'object', restPasses],
    ['unevaluatedItems', 'array', restPasses],
  ] as const;
  for (const [keyword, type, validate] of replacements)
    ajv.removeKeyword(keyword).addKeyword({ keyword, type, validate, errors: false });
  return ajv;
}

/** Ajv skips a key `__proto__` in a schema, so the same is said again with a pattern. */
function exposeProtoField(schema: JsonObject): void {
  for (const [keyword, source] of [
    ['patternProperties', '(?:)__proto__'],
    ['properties', '^(?:)__proto__$'],
  ] as const) {
    const members = (schema[keyword] ?? {}) as JsonObject;
    if (!Object.hasOwn(members, '__proto__')) continue;
    schema.patternProperties = {
      ...(schema.patternProperties as JsonObject),
      [source]: members['__proto__'],
    };
  }
}
