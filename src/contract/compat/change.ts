import type { Path, Step } from '../../json/selector.js';

/**
 * Classifies a change as `'breaking'`, `'additive'` or `'cosmetic'`. A breaking change needs a new major version, an additive one
 * a new minor version, and a cosmetic one none.
 */
export type ChangeKind = 'breaking' | 'additive' | 'cosmetic';

/** Every rule ID, with what it means for a consumer of the old contract. */
export const kindByRule = {
  'event/removed': 'breaking',
  'event/split': 'breaking',
  'event/naming-changed': 'breaking',
  'event/added': 'additive',
  'event/version-changed': 'breaking',
  'event/version-added': 'additive',
  'event/unknown-allowed': 'additive',
  'stability/lowered': 'breaking',
  'stability/raised': 'additive',
  'stability/exempt': 'cosmetic',
  'discriminator/changed': 'breaking',
  'field/removed': 'breaking',
  'field/made-optional': 'breaking',
  'field/added-to-closed': 'breaking',
  'field/added': 'additive',
  'field/made-required': 'additive',
  'object/opened': 'breaking',
  'object/closed': 'additive',
  'type/changed': 'breaking',
  'type/widened': 'breaking',
  'type/made-nullable': 'breaking',
  'type/narrowed': 'additive',
  'enum/widened': 'breaking',
  'enum/narrowed': 'additive',
  'const/changed': 'breaking',
  'bound/loosened': 'breaking',
  'bound/tightened': 'additive',
  'constraint/removed': 'breaking',
  'constraint/added': 'additive',
  'union/member-added': 'breaking',
  'union/member-removed': 'additive',
  'schema/undecided': 'breaking',
  'schema/rewritten': 'cosmetic',
  'order/weakened': 'breaking',
  'order/added': 'additive',
  'forbid/loosened': 'breaking',
  'forbid/tightened': 'additive',
  'contract/edited': 'cosmetic',
} as const satisfies Record<string, ChangeKind>;

export type Rule = keyof typeof kindByRule;

/** A change as it is found, before it is given a line and a verdict. */
export interface Difference {
  rule: Rule;
  /** Completes a sentence that starts with the field's name if there is a `field`, and is a sentence if not. */
  says: string;
  field?: readonly Step[];
  /** The key of the contract to point at. */
  at: Path;
  event?: string;
  before?: string | undefined;
  after?: string | undefined;
}

export function isBreaking({ rule }: Difference): boolean {
  return kindByRule[rule] === 'breaking';
}

export const undecidedNote = 'That cannot be decided, so it counts as breaking';
