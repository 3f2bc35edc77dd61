import { canonicalJson } from '../../../json/canonical.js';
import { roleOf, schemasUnder } from '../../document/schema-shape.js';
import { type SchemaNode, settle } from '../../model/node.js';
import { overlaps, simplify } from '../../model/possible.js';
import { type Condition, intersect, TooComplex, type Variant, variantsOf } from '../../model/variant.js';
import { type Difference, isBreaking } from '../change.js';
import { accepts, type Differ, note, type Pair, undecided } from './pair.js';

/** `not`, overlapping `oneOf` members, `if`, dependent keywords and unevaluated ones. */
export function compareLogic(pair: Pair): Difference[] {
  const { differ, old, next, at } = pair;
  const found = old.conditions.flatMap((condition) => compareCondition(pair, condition));
  if (next.conditions.some((condition) => partnersOf(differ, condition, old).length === 0)) {
    found.push(note(at, 'constraint/added', 'has a new condition'));
  }
  if (!keepsExclusions(differ, old, next)) {
    found.push(undecided(at, 'may now take a value that "not" or "oneOf" ruled out'));
  } else if (!keepsExclusions(differ, next, old)) {
    found.push(note(at, 'constraint/added', 'rules out more, with "not" or "oneOf"'));
  }
  if (!keepsOpaque(old, next)) {
    found.push(
      undecided(at, 'changed around "unevaluatedProperties" or "unevaluatedItems", and may allow more'),
    );
  } else if (!keepsOpaque(next, old)) {
    found.push(note(at, 'constraint/added', 'now limits its unevaluated fields or items'));
  }
  return found;
}

function keepsExclusions(differ: Differ, old: Variant, next: Variant): boolean {
  return old.excluded.every(
    (barred) =>
      next.excluded.some((other) => accepts(differ, other, barred)) || !overlaps(next, variantsOf([barred])),
  );
}

function keepsOpaque(old: Variant, next: Variant): boolean {
  return old.opaque.every((one) => next.opaque.some((other) => essence(other) === essence(one)));
}

/** A schema's text without its annotations, its order, or the names of the definitions that it uses. */
function essence(schema: SchemaNode, numbers = new Map<SchemaNode, number>()): string {
  const [node] = settle([schema]) as [SchemaNode];
  if (typeof node.value === 'boolean') return String(node.value);
  if (numbers.has(node)) return `#${numbers.get(node)}`;
  if (numbers.size > 50) throw new TooComplex('it nests too deep under an unevaluated keyword');
  const inner = (child: SchemaNode): string => essence(child, new Map([...numbers, [node, numbers.size]]));
  const texts = Object.entries(node.keywords).flatMap(([key, value]) => {
    if (roleOf(key) === 'annotation' || key === '$defs') return [];
    if (key === '$ref') return `${key}(${inner(node.target!)})`;
    if (schemasUnder(key) === 'named' || key === 'prefixItems') {
      return node.entries(key).map(([name, child]) => `${key}(${canonicalJson(name)}:${inner(child)})`);
    }
    if (schemasUnder(key) === 'nested') {
      return (Array.isArray(value) ? node.members(key) : [node.child(key)!]).map(
        (child) => `${key}(${inner(child)})`,
      );
    }
    const items: unknown[] = ['enum', 'required', 'type'].includes(key) ? [value].flat() : [value];
    return items.map((item) => `${key}(${canonicalJson(item)})`);
  });
  return texts.sort().join();
}

function partnersOf(differ: Differ, { when }: Condition, { conditions }: Variant): Condition[] {
  const alike = conditions.filter((other) => other.when.fingerprint === when.fingerprint);
  if (alike.length > 0) return alike;
  return conditions.filter((other) => accepts(differ, when, other.when) && accepts(differ, other.when, when));
}

/** Compares the two contracts once for values that meet the `if`, and once for those that do not. */
function compareCondition({ differ, old, next, at }: Pair, condition: Condition): Difference[] {
  const oldPartners = partnersOf(differ, condition, old);
  const newPartners = partnersOf(differ, condition, next);
  const plain = (variant: Variant): Variant => ({ ...variant, conditions: [], excluded: [], opaque: [] });
  const signature = ({ rule, says, field }: Difference): string => JSON.stringify([rule, says, field]);
  const unconditional = new Set(differ.variants([plain(old)], [plain(next)], at).map(signature));

  return (['consequence', 'alternative'] as const).flatMap((side) => {
    const sideOf = (conditions: Condition[]): SchemaNode[] => conditions.flatMap((one) => one[side] ?? []);
    const [before, after] = [sideOf([...new Set([condition, ...oldPartners])]), sideOf(newPartners)];
    if (before.length + after.length === 0) return [];
    const applies = side === 'consequence';
    if (!applies && newPartners.length === 0 && holdsAlways(differ, condition.when, plain(next))) return [];
    const narrow = (variant: Variant, schemas: SchemaNode[]): Variant[] =>
      simplify(intersect([plain(variant)], variantsOf(applies ? [condition.when, ...schemas] : schemas)));
    const remaining = narrow(next, after);
    if (remaining.length === 0) return [];
    const where = `That is where the condition at ${condition.when.path.join('.')} ${applies ? 'holds' : 'fails'}`;
    return differ
      .variants(narrow(old, before), remaining, at)
      .filter((change) => !unconditional.has(signature(change)))
      .map((change) => ({ ...change, says: `${change.says}. ${where}` }));
  });
}

function holdsAlways(differ: Differ, when: SchemaNode, variant: Variant): boolean {
  return !differ.variants(simplify(variantsOf([when])), [variant], []).some(isBreaking);
}
