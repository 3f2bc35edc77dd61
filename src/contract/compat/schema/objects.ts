import { type Field, fieldSchemas, fieldsOf, namePatterns, otherFieldSchemas } from '../../model/limits.js';
import type { SchemaNode } from '../../model/node.js';
import { isPossible, possibleVariants } from '../../model/possible.js';
import type { Variant } from '../../model/variant.js';
import { anyField } from '../../model/wording.js';
import { type Difference, isBreaking, type Rule } from '../change.js';
import { note, type Pair, undecided, under } from './pair.js';

export function compareObjects(pair: Pair): Difference[] {
  return [...compareFields(pair), ...compareOtherFields(pair), ...compareNames(pair)];
}

const maxPatterns = 8;

function compareFields({ differ, old, next }: Pair): Difference[] {
  const [before, after] = [fieldsOf(old), fieldsOf(next)];
  const gained = [...after.keys()].filter((name) => !before.has(name));
  const lost = [...before.keys()].filter((name) => !after.has(name));
  const hint = lost.length === 1 && gained.length === 1 ? `. It may have been renamed to ${gained[0]}` : '';

  return [...before.keys(), ...gained].flatMap((name) => {
    const [was, is] = [before.get(name), after.get(name)];
    const say = (rule: Rule, says: string, { declaration } = (is ?? was)!): Difference => ({
      rule,
      says,
      field: [name],
      at: declaration.path,
    });
    const oldSchemas = was?.schemas ?? fieldSchemas(old, name);
    const newSchemas = is?.schemas ?? fieldSchemas(next, name);
    const [wasBarred, isBarred] = [barsAll(oldSchemas), barsAll(newSchemas)];
    if (wasBarred && isBarred && (!was?.required || is?.required)) return [];
    if (wasBarred && !isBarred) {
      const says = 'is new, but the old contract allowed no such field, so a strict consumer rejects it';
      return is
        ? say('field/added-to-closed', says)
        : say('object/opened', 'was ruled out, and no longer is');
    }
    if (was && (!is || isBarred)) return say('field/removed', `is no longer declared${hint}`, was);
    if (isBarred) return say('constraint/added', 'is now ruled out');

    const inside = under(name, differ.schemas(oldSchemas, newSchemas));
    if (!was)
      return [say('field/added', `is a new ${requiredness(is!)} field`), ...inside.filter(isBreaking)];
    if (was.required === is!.required) return inside;
    const change = was.required
      ? say('field/made-optional', 'was required, and may now be absent')
      : say('field/made-required', 'was optional, and is now required');
    return [{ ...change, before: requiredness(was), after: requiredness(is!) }, ...inside];
  });
}

function requiredness({ required }: Field): string {
  return required ? 'required' : 'optional';
}

function compareOtherFields({ differ, old, next, at }: Pair): Difference[] {
  const patterns = [...new Set([...namePatterns(old), ...namePatterns(next)])];
  const isSameSet = (one: Variant): boolean =>
    one.parts.every(({ keywords }) => {
      const own = Object.keys(keywords.patternProperties ?? {}).length;
      return own === patterns.length || (own === 0 && keywords.additionalProperties === undefined);
    });
  // A name may match several patterns. That matters only where the two sides have different ones.
  let sets = [[], ...patterns.map((pattern) => [pattern])];
  if (!isSameSet(old) || !isSameSet(next)) {
    if (patterns.length > maxPatterns)
      return [undecided(at, `has over ${maxPatterns} patternProperties, and they changed`)];
    sets = patterns.reduce<string[][]>((all, one) => [...all, ...all.map((set) => [...set, one])], [[]]);
  }
  return sets.flatMap((matching) => {
    const [before, after] = [otherFieldSchemas(old, matching), otherFieldSchemas(next, matching)];
    const [wasClosed, isClosed] = [barsAll(before), barsAll(after)];
    if (wasClosed && !isClosed)
      return note(at, 'object/opened', 'may now have fields that it does not declare');
    if (isClosed)
      return wasClosed ? [] : note(at, 'object/closed', 'now has only the fields that it declares');
    return under(anyField, differ.schemas(before, after));
  });
}

function compareNames({ differ, old, next, at }: Pair): Difference[] {
  const stated = ({ parts }: Variant): SchemaNode[] =>
    parts.flatMap((part) => part.child('propertyNames') ?? []);
  const [before, after] = [stated(old), stated(next)];
  if (before.length + after.length === 0) return [];
  const names = (schemas: SchemaNode[]): Variant[] =>
    possibleVariants(schemas).filter(({ type }) => type === 'string');
  return differ
    .variants(names(before), names(after), at)
    .map((change) => ({ ...change, says: `has keys, each of which ${change.says}` }));
}

function barsAll(schemas: SchemaNode[]): boolean {
  return schemas.length > 0 && !isPossible(schemas);
}
