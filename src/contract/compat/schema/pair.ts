import type { Path, Step } from '../../../json/selector.js';
import type { SchemaNode } from '../../model/node.js';
import type { Variant } from '../../model/variant.js';
import { type Difference, isBreaking, type Rule, undecidedNote } from '../change.js';

export interface Differ {
  /** Compares two lists of schemas. A value must match every schema in its list. */
  schemas(old: readonly SchemaNode[], next: readonly SchemaNode[]): Difference[];
  variants(old: Variant[], next: Variant[], at: Path): Difference[];
}

/** An old variant and a new one of the same type, under comparison. */
export interface Pair {
  differ: Differ;
  old: Variant;
  next: Variant;
  at: Path;
}

export function note(at: Path, rule: Rule, says: string, before?: string, after?: string): Difference {
  return { rule, says, field: [], at, before, after };
}

export function undecided(at: Path, says: string): Difference {
  return note(at, 'schema/undecided', `${says}. ${undecidedNote}`);
}

/** Changes to a field or an item, as its parent reports them. */
export function under(step: Step, changes: Difference[]): Difference[] {
  return changes.map((change) => ({ ...change, field: [step, ...change.field!] }));
}

/** True only where it is certain that `wide` accepts all that `narrow` does. */
export function accepts(differ: Differ, wide: SchemaNode, narrow: SchemaNode): boolean {
  return !differ.schemas([wide], [narrow]).some(isBreaking);
}
