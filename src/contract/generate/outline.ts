import type { Path } from '../../json/selector.js';
import { InputError } from '../../messages/input-error.js';
import type { Contract } from '../document/document.js';
import { locateInContract } from '../document/load.js';
import { roleOf } from '../document/schema-shape.js';
import { fieldsOf, namePatterns, otherFieldSchemas } from '../model/limits.js';
import type { SchemaNode } from '../model/node.js';
import { possibleVariants, simplify } from '../model/possible.js';
import { intended, intersect, isUntyped, TooComplex, type Variant, variantsOf } from '../model/variant.js';

/** A field as a reader needs it, one that only a condition declares included. */
export interface Member {
  name: string;
  presence: 'required' | 'optional' | 'conditional';
  /** The value matches all the schemas of one of these lists. */
  choices: SchemaNode[][];
}

/** The forms that a value takes, or `'any'`. */
export function formsOf(schemas: readonly SchemaNode[]): readonly Variant[] | 'any' {
  const variants = possibleVariants(schemas);
  const meant = intended(variants);
  return meant.length === 0 && isUntyped(variants) ? 'any' : meant;
}

export function membersOf(variant: Variant): Member[] {
  const members = new Map<string, Member>();
  for (const [name, { required, schemas }] of fieldsOf(variant)) {
    members.set(name, { name, presence: required ? 'required' : 'optional', choices: [schemas] });
  }
  const sides = variant.conditions.flatMap(({ consequence, alternative }) => [consequence, alternative]);
  for (const side of sides.filter((one) => one !== undefined)) {
    for (const narrowed of simplify(intersect([{ ...variant, conditions: [] }], variantsOf([side])))) {
      for (const [name, { required, schemas }] of fieldsOf(narrowed)) {
        const member = members.get(name) ?? { name, presence: 'optional', choices: [] };
        members.set(name, member);
        if (!fieldsOf(variant).has(name)) member.choices.push(schemas);
        if (required && member.presence === 'optional') member.presence = 'conditional';
      }
    }
  }
  return [...members.values()];
}

/** What undeclared fields hold: one list of schemas for each pattern, then one for the rest if it is stated. */
export function otherFields(variant: Variant): { pattern: string | undefined; schemas: SchemaNode[] }[] {
  return [...namePatterns(variant), undefined]
    .map((pattern) => ({
      pattern,
      schemas: otherFieldSchemas(variant, pattern === undefined ? [] : [pattern]),
    }))
    .filter(({ schemas }) => schemas.length > 0);
}

/** The definition that `schemas` amount to, if they are one `$ref` with no more than annotations beside it. */
export function definitionOf(schemas: readonly SchemaNode[]): SchemaNode | undefined {
  const [only, ...others] = schemas;
  if (!only || others.length > 0) return undefined;
  return Object.keys(only.keywords).every((key) => key === '$ref' || roleOf(key) === 'annotation')
    ? only.target
    : undefined;
}

/** The shared definition that is just this object, as where a union's member is a `$ref`. */
export function definitionBehind(variant: Variant): SchemaNode | undefined {
  const [part, ...others] = variant.parts;
  if (variant.type !== 'object' || !part || others.length > 0 || part.path.at(-2) !== '$defs')
    return undefined;
  const forms = formsOf([part]);
  return forms !== 'any' && forms.length === 1 ? part : undefined;
}

/** An annotation's value. An event's own wins over the envelope's, and a field's over its definition's. */
export function annotation(schemas: readonly SchemaNode[], keyword: string, depth = 0): unknown {
  for (const schema of schemas.toReversed()) {
    const { keywords, target } = schema;
    if (keywords[keyword] !== undefined) return keywords[keyword];
    const inner = [...(target ? [target] : []), ...schema.members('allOf')];
    const found = depth < 8 ? annotation(inner, keyword, depth + 1) : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}

export function descriptionOf(schemas: readonly SchemaNode[]): string {
  return (annotation(schemas, 'description') ?? annotation(schemas, 'title') ?? '') as string;
}

/** Runs `write`, and turns a schema that is past the limits into an error at its place. */
export function spelledOut<T>(contract: Contract, path: Path, write: () => T): T {
  try {
    return write();
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error;
    throw new InputError(
      `this schema cannot be spelled out: ${error.message}.`,
      locateInContract(contract, path),
    );
  }
}
