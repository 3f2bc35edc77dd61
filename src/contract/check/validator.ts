import { createRequire } from 'node:module';
import type { Ajv2020, ErrorObject, Format, ValidateFunction } from 'ajv/dist/2020.js';
import { isObject } from '../../json/value.js';
import type { Contract, JsonSchema } from '../document/document.js';
import { standaloneSchema, walkSchema } from '../document/references.js';
import { knownFormats } from '../document/schema-shape.js';
import { cached } from '../model/cached.js';

export interface Validator {
  accepts: ValidateFunction;
  /** Why `accepts` has just said no: one error for each cause, without those of a union's other branches. */
  causes(): ErrorObject[];
  /** Every field name that the schema mentions, at any depth. */
  fields: ReadonlySet<string>;
}

/** Compiles a schema when it is first asked for, and loads Ajv with the first of them. */
export function validatorFor(contract: Contract, schema: JsonSchema): Validator {
  const standalone = standaloneSchema(contract, schema);
  const key = JSON.stringify(standalone);
  if (!compiled.has(key)) {
    if (compiled.size >= 2000) for (const cache of [compiled, instances]) cache.clear();
    compiled.set(key, compile(JSON.parse(key) as JsonSchema, `schema${compiled.size}`));
  }
  return compiled.get(key)!;
}

/** Keyed by the schema's text, since events share schemas and a test file checks many streams against one contract. */
const compiled = new Map<string, Validator>();
const instances = new Map<boolean, Ajv2020>();

function compile(root: JsonSchema, id: string): Validator {
  const fields = new Set<string>();
  const formats = new Set<string>();
  const pointers = new Map<unknown, string>();
  // The loader has refused every other $id, and `$schema` would send Ajv looking for a meta-schema.
  const schema = isObject(root) ? { ...root, $id: undefined, $schema: undefined } : root;
  walkSchema(schema, [], (node, path) => {
    for (const name of [...Object.keys(node.properties ?? {}), ...((node.required ?? []) as string[])])
      fields.add(name);
    if (typeof node.format === 'string') formats.add(node.format);
    for (const union of ['anyOf', 'oneOf'])
      if (node[union]) pointers.set(node[union], pointerTo([...path, union]));
  });

  const ownProperties = [...fields].some((name) => name in Object.prototype);
  const ajv = cached(instances, ownProperties, () => createAjv(ownProperties));
  for (const name of formats) ajv.addFormat(name, (knownFormats()[name] ?? true) as Format);
  const accepts = ajv.addSchema(schema, id).getSchema(id) as ValidateFunction;

  /** Ajv lists the errors of all branches just before their union's. Running each again tells them apart. */
  function reduce(errors: ErrorObject[]): ErrorObject[] {
    const causes: ErrorObject[][] = [];
    for (let error = errors.pop(); error; error = errors.pop()) {
      if (error.keyword === 'if' || error.propertyName !== undefined) continue;
      if (error.keyword === 'contains') {
        while (errors.at(-1)?.instancePath.startsWith(`${error.instancePath}/`)) errors.pop();
      }
      causes.push(pointers.has(error.schema) ? reduceUnion(error, errors) : [error]);
    }
    return causes.reverse().flat();
  }

  function reduceUnion(union: ErrorObject, earlier: ErrorObject[]): ErrorObject[] {
    const passing = union.params.passingSchemas as number[] | null | undefined;
    const branches = (union.schema as JsonSchema[]).slice(0, passing?.at(-1)).map((_, index) => {
      const branch = ajv.getSchema(`${id}#${pointers.get(union.schema)}/${index}`) as ValidateFunction;
      if (branch(union.data)) return [];
      earlier.splice(-branch.errors!.length);
      return reduce(branch.errors!);
    });
    // A branch of another type, or with another tag, is not the one that the producer meant.
    const meant = passing ? [] : branches.filter((errors) => !errors.some(rulesBranchOut));
    if (meant.length !== 1) return [{ ...union, params: { ...union.params, branches } }];
    return meant[0]!.map((error) => ({ ...error, instancePath: union.instancePath + error.instancePath }));
  }

  return { accepts, fields, causes: () => reduce(accepts.errors!) };
}

function createAjv(ownProperties: boolean): Ajv2020 {
  const library = createRequire(import.meta.url)('ajv/dist/2020.js') as { Ajv2020: typeof Ajv2020 };
  return new library.Ajv2020({
    // The loader has checked the schema, and compiling the meta-schema would double the start-up time.
    meta: false,
    validateSchema: false,
    strict: false,
    code: { optimize: false },
    messages: false,
    allErrors: true,
    verbose: true,
    // 19.99 is a multiple of 0.01, though not in binary.
    multipleOfPrecision: 8,
    // Slower, so only for a schema with a field that every object inherits, such as `constructor`.
    ownProperties,
  });
}

function rulesBranchOut({ keyword, instancePath }: ErrorObject): boolean {
  if (instancePath === '') return ['type', 'const', 'enum', 'false schema'].includes(keyword);
  return keyword === 'const' && instancePath.lastIndexOf('/') === 0;
}

function pointerTo(path: readonly (string | number)[]): string {
  const escape = (step: string): string =>
    encodeURIComponent(step.replaceAll('~', '~0').replaceAll('/', '~1'));
  return path.map((step) => `/${escape(String(step))}`).join('');
}
