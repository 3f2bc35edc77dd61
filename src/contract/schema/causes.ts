import type { ErrorObject } from 'ajv/dist/2020.js';
import type { Path } from '../../json/selector.js';
import type { JsonObject } from '../../json/value.js';
import type { JsonSchema } from '../document/document.js';
import type { CompiledSchema } from './compiled.js';
import { leftOver } from './unevaluated.js';

/** One cause for which a value fails a schema. */
export interface Fault {
  /** The keyword that failed, or `false` for the schema that nothing passes. */
  keyword: string;
  /** The schema that holds the keyword. */
  schema: JsonObject;
  /** The value that the keyword was applied to, and the way to it. */
  value: unknown;
  path: Path;
  /** A field that the value should have. */
  missing?: string | undefined;
  /** A field or item that the value should not have. */
  extra?: string | number | undefined;
  /** Ajv's details, such as which items are equal. */
  params: JsonObject;
  /** Why each member of a union failed. Absent if too many members of a `oneOf` passed. */
  branches?: Fault[][];
}

/** Why a value fails a schema: one fault for each cause, without those of a union's other members. */
export function findCauses(compiled: CompiledSchema, event: unknown): Fault[] {
  function reduce(errors: ErrorObject[], value: unknown): Fault[] {
    const causes: Fault[][] = [];
    for (let error = errors.pop(); error; error = errors.pop()) {
      const { keyword, instancePath } = error;
      if (keyword === 'if' || error.propertyName !== undefined) continue;
      const fault = toFault(error, value);
      if (keyword === 'contains')
        while (errors.at(-1)?.instancePath.startsWith(`${instancePath}/`)) errors.pop();
      if (keyword === 'anyOf' || keyword === 'oneOf') causes.push(reduceUnion(fault, error, errors));
      else causes.push(keyword.startsWith('unevaluated') ? reduceRest(fault) : [fault]);
    }
    return causes.reverse().flat();
  }

  /** Ajv lists the errors of all members just before their union's. Running each again tells them apart. */
  function reduceUnion(union: Fault, { params, schema }: ErrorObject, earlier: ErrorObject[]): Fault[] {
    const passing = params.passingSchemas as number[] | null | undefined;
    const branches = (schema as JsonSchema[]).slice(0, passing?.at(-1)).map((member) => {
      const errors = compiled.errorsOf(member, union.value);
      earlier.length -= Math.min(errors.length, earlier.length);
      return reduce(errors, union.value);
    });
    if (passing) return [union];
    // A member of another type, or with another tag, is not the one that the producer meant.
    const meant = branches.filter((faults) => !faults.some(rulesMemberOut));
    return meant.length === 1 ? within(union.path, meant[0]!) : [{ ...union, branches }];
  }

  function reduceRest(fault: Fault): Fault[] {
    const [rest, holder] = [fault.schema[fault.keyword] as JsonSchema, fault.value as JsonObject];
    return leftOver(fault.schema, holder, compiled).flatMap((step) => {
      if (rest === false) return { ...fault, extra: step };
      return within([...fault.path, step], reduce(compiled.errorsOf(rest, holder[step]), holder[step]));
    });
  }

  return reduce(compiled.errorsOf(compiled.root, event), event);
}

function toFault({ keyword, params, parentSchema, data, instancePath }: ErrorObject, root: unknown): Fault {
  return {
    keyword: keyword === 'false schema' ? 'false' : keyword,
    schema: Object(parentSchema) as JsonObject,
    value: data,
    path: stepsTo(instancePath, root),
    missing: params.missingProperty as string | undefined,
    extra: (params.additionalProperty ?? params.propertyName) as string | undefined,
    params,
  };
}

function rulesMemberOut({ keyword, schema, path }: Fault): boolean {
  if (path.length === 0) return ['type', 'const', 'enum', 'false'].includes(keyword);
  // OpenAPI 3.0 and draft 4 have no `const`, and write a tag as a list of one.
  const isTag = keyword === 'const' || (keyword === 'enum' && (schema.enum as unknown[]).length === 1);
  return isTag && path.length === 1;
}

function within(path: Path, faults: Fault[]): Fault[] {
  return faults.map((fault) => ({ ...fault, path: [...path, ...fault.path] }));
}

function stepsTo(pointer: string, root: unknown): Path {
  let value = root;
  return pointer
    .split('/')
    .slice(1)
    .map((escaped) => {
      const key = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
      const step = Array.isArray(value) ? Number(key) : key;
      value = (value as JsonObject)[key];
      return step;
    });
}
