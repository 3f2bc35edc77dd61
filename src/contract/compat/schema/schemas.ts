import { cached } from '../../../json/cached.js';
import type { Path } from '../../../json/selector.js';
import { fieldsOf, isInteger, rangeOf } from '../../model/limits.js';
import { keyOf, type SchemaNode, settle } from '../../model/node.js';
import { admits, overlaps, possibleVariants } from '../../model/possible.js';
import { differInTag, tagsOf } from '../../model/tags.js';
import { intended, isUntyped, type Primitive, TooComplex, type Variant } from '../../model/variant.js';
import { spellTypes, spellValues } from '../../model/wording.js';
import { type Difference, isBreaking, type Rule } from '../change.js';
import { compareVariant } from './keywords.js';
import { type Differ, note, undecided } from './pair.js';
import { createRecursion } from './recursion.js';

/**
 * Compares schemas in one direction. If it finds nothing breaking, the old schemas accept every value
 * that the new ones do, and no declared field is gone.
 */
export function createDiffer(): Differ {
  const recur = createRecursion();
  const differ: Differ = {
    schemas(oldSchemas, newSchemas) {
      const [old, next] = [settle(oldSchemas), settle(newSchemas)];
      if (old.length + next.length === 0) return [];
      return recur(`${keyOf(old)}>${keyOf(next)}`, () => {
        const at = placeOf(next) ?? placeOf(old) ?? [];
        try {
          return differ.variants(possibleVariants(old), possibleVariants(next), at);
        } catch (error) {
          if (!(error instanceof TooComplex)) throw error;
          if (areAlike(old, next)) return [];
          return [undecided(at, `changed, and ${error.message}`)];
        }
      });
    },
    variants: (old, next, at) => compareUnions(differ, old, next, at),
  };
  return differ;
}

export function areAlike(old: readonly SchemaNode[], next: readonly SchemaNode[]): boolean {
  return old.length === next.length && old.every((node, at) => node.fingerprint === next[at]!.fingerprint);
}

function placeOf(schemas: SchemaNode[]): Path | undefined {
  return schemas.findLast(({ path }) => path.length > 0)?.path;
}

function compareUnions(differ: Differ, old: Variant[], next: Variant[], at: Path): Difference[] {
  const found = compareTypes(old, next, at);
  for (const type of new Set(next.map((variant) => variant.type))) {
    const before = old.filter((variant) => variant.type === type);
    const after = next.filter((variant) => variant.type === type);
    if (before.length === 0) continue;
    const changes = compareMembers(differ, before, after, at);
    // A union whose members were only split or merged can look narrower member by member, yet allow the same values.
    const isRegrouped =
      before.length + after.length > 2 &&
      changes.length > 0 &&
      !changes.some(isBreaking) &&
      !compareMembers(differ, after, before, at).some(isBreaking);
    if (!isRegrouped) found.push(...changes);
  }
  return found;
}

function compareTypes(old: Variant[], next: Variant[], at: Path): Difference[] {
  const lacking = (these: readonly Variant[], those: Variant[]): Variant[] =>
    these.filter(({ type }) => !those.some((other) => other.type === type));
  const [gained, lost] = [lacking(next, old), lacking(old, next)];
  if (gained.length + lost.length === 0) return [];
  const [before, after] = [spellTypes(old), spellTypes(next)];
  const say = (rule: Rule, says: string): Difference[] => [note(at, rule, says, before, after)];

  const meant = intended(old);
  if (isUntyped(old) && meant.length > 0 && lacking(meant, next).length === meant.length) {
    return say('type/changed', `was ${spellTypes(meant)}, and is now ${after}`);
  }
  if (gained.length > 0) {
    if (gained.every(({ type }) => type === 'null')) return say('type/made-nullable', 'may now be null');
    const says = `was ${before}, and ${lost.length > 0 ? 'is now' : 'may now be'} ${after}`;
    return say(lost.length > 0 ? 'type/changed' : 'type/widened', says);
  }
  const fields = [...new Set(lost.flatMap((variant) => [...fieldsOf(variant).keys()]))];
  if (fields.length > 0) {
    return say('field/removed', `is no longer an object, so its fields ${spellValues(fields)} are gone`);
  }
  return say('type/narrowed', `was ${before}, and is now only ${after}`);
}

/** Compares the members of two unions that have one JSON type. Each new member must fit in an old one. */
function compareMembers(differ: Differ, old: Variant[], next: Variant[], at: Path): Difference[] {
  const [oldValues, newValues] = [listValues(old), listValues(next)];
  const isListed = (variants: Variant[]): boolean => variants.every(({ values }) => values);
  if (isListed(next) || (isListed(old) && newValues)) return compareValues(old, oldValues, newValues!, at);
  if (isListed(old)) {
    const [before, after] = [spellValues(oldValues!), `any ${spellTypes(next)}`];
    const rule = oldValues!.length === 1 ? 'const/changed' : 'enum/widened';
    return [note(at, rule, `was limited to ${before}, and no longer is`, before, after)];
  }
  if (old.length === 1 && next.length === 1) return compareVariant(differ, old[0]!, next[0]!, at);

  const matched = new Set<Variant>();
  const fit = (member: Variant): Difference[] => {
    if (member.values) return compareValues(old, oldValues, member.values, at).filter(isBreaking);
    const candidates = old.filter((other) => !other.values && !tagsDiffer(other, member));
    let best: { candidate: Variant; changes: Difference[]; cost: number } | undefined;
    for (const candidate of candidates) {
      const changes = compareVariant(differ, candidate, member, at);
      const cost = changes.filter(isBreaking).length * 1000 + changes.length;
      if (!best || cost < best.cost) best = { candidate, changes, cost };
      if (cost === 0) break;
    }
    const isBroken = !best || best.changes.some(isBreaking);
    const halves = isBroken && candidates.length > 1 ? splitByTag(member, candidates) : undefined;
    if (halves) return halves.flatMap(fit);
    if (!best || (isBroken && next.length > old.length && !overlaps(member, candidates))) {
      return [
        note(at, 'union/member-added', `may now also be ${describe(member)}`, undefined, describe(member)),
      ];
    }
    matched.add(best.candidate);
    return best.changes;
  };
  const found = next.flatMap(fit);
  for (const member of old) {
    if (matched.has(member)) continue;
    if (member.values?.every((value) => next.some((other) => admits(other, value)))) continue;
    found.push(note(at, 'union/member-removed', `can no longer be ${describe(member)}`, describe(member)));
  }
  return found;
}

function compareValues(
  old: Variant[],
  oldValues: readonly Primitive[] | undefined,
  newValues: readonly Primitive[],
  at: Path,
): Difference[] {
  const known = oldValues && new Set(oldValues);
  const gained = newValues.filter((value) => !(known?.has(value) ?? old.some((one) => admits(one, value))));
  const kept = new Set(newValues);
  const lost = oldValues?.filter((value) => !kept.has(value));
  const [before, after] = [oldValues ? spellValues(oldValues) : spellTypes(old), spellValues(newValues)];
  const say = (rule: Rule, says: string): Difference[] => [note(at, rule, says, before, after)];
  if (gained.length > 0) {
    if (oldValues?.length === 1 && newValues.length === 1) {
      return say('const/changed', `was always ${before}, and is now ${after}`);
    }
    const gone = lost?.length ? `, and can no longer be ${spellValues(lost)}` : '';
    return say('enum/widened', `may now be ${spellValues(gained)}${gone}`);
  }
  if (!lost) return say('enum/narrowed', `is now limited to ${after}`);
  return lost.length > 0 ? say('enum/narrowed', `can no longer be ${spellValues(lost)}`) : [];
}

/** Every value of these variants, if they are listed or are a short run of integers. */
function listValues(variants: Variant[]): Primitive[] | undefined {
  const lists = variants.map((variant) => {
    if (variant.values || !isInteger(variant)) return variant.values;
    const { min, max } = rangeOf(variant);
    if (!(max - min < 256)) return undefined;
    return Array.from({ length: max - min + 1 }, (_, at) => min + at).filter((one) => admits(variant, one));
  });
  return lists.every((list) => list !== undefined) ? [...new Set(lists.flat())] : undefined;
}

function tagsDiffer(a: Variant, b: Variant): boolean {
  for (const name of tagsOf(a).keys()) if (differInTag(a, b, name)) return true;
  return false;
}

/** A member that several old ones cover between them, as one member for each value of their tag. */
function splitByTag(member: Variant, candidates: Variant[]): Variant[] | undefined {
  for (const [name, values] of tagsOf(member)) {
    const separates = candidates.some((other) => {
      const allowed = tagsOf(other).get(name);
      return allowed && values.some((value) => !allowed.includes(value));
    });
    if (values.length < 2 || !separates) continue;
    const { declaration } = fieldsOf(member).get(name)!;
    return values.map((value) => ({
      ...member,
      parts: [...member.parts, pinned(declaration, name, value)],
    }));
  }
  return undefined;
}

const knownPins = new WeakMap<SchemaNode, Map<Primitive, SchemaNode>>();

/** Returns the same node each time, because recursion is detected by meeting a node again. */
function pinned(declaration: SchemaNode, name: string, value: Primitive): SchemaNode {
  const pins = cached(knownPins, declaration, () => new Map<Primitive, SchemaNode>());
  return cached(pins, value, () => declaration.restated({ properties: { [name]: { const: value } } }));
}

function describe(member: Variant): string {
  if (member.values) return spellValues(member.values);
  const [tag] = tagsOf(member);
  if (tag) return `an object whose ${tag[0]} is ${spellValues(tag[1])}`;
  const fields = [...fieldsOf(member).keys()];
  return fields.length > 0 ? `an object with ${spellValues(fields)}` : `${member.type} in one of its forms`;
}
