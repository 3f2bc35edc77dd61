import { formatPath } from '../../json/selector.js';
import type { Finding } from '../../messages/finding.js';
import type { Place } from '../../messages/input-error.js';
import type { Contract } from '../document/document.js';
import { locateInContract, toContract } from '../document/load.js';
import { nameOf } from '../document/shape.js';
import { type Bump, checkBump } from './bump.js';
import { type ChangeKind, type Difference, kindByRule } from './change.js';
import { compareEvents } from './events.js';
import { compareOrder } from './order.js';
import { compareSettings } from './settings.js';

/** Describes one difference between two contracts. Its file, line and column are in the new one. */
export interface Change extends Place {
  /** Tells whether the change is breaking, additive or cosmetic. */
  kind: ChangeKind;
  /** Names the rule, such as `field/removed`. These names are stable. */
  rule: string;
  /** Names the events that it affects. A change to the envelope or to a shared definition affects several. */
  events: string[];
  /** Names the field, such as `data.files[*].path`, or else the contract's key, such as `order[2]`. */
  path: string;
  /** Says what changed, for a person to read. */
  reason: string;
  /** Shows what the old contract had, where that can be shown. */
  before?: string | undefined;
  /** Shows what the new contract has, where that can be shown. */
  after?: string | undefined;
}

/** Holds the verdict and changes of `compareContracts`. */
export interface Comparison {
  /** Is true if the versions in the new contract cover its changes. */
  ok: boolean;
  /** Names the smallest rise in version that the changes need. */
  required: Bump;
  /** Lists the changes, with the breaking ones first. */
  changes: Change[];
  /**
   * Lists the changes as findings, and then each version that must be raised. A change is an error if the
   * versions do not cover it, and a note if they do.
   */
  findings: (Finding & { kind?: ChangeKind })[];
  /** Gives the verdict, and says what to do next. */
  summary: string;
}

/**
 * Lists the changes between two contracts, and checks that the new version covers them. A change is breaking
 * if a consumer written for `old` may fail on a stream that follows `next`. Each argument is a contract, or
 * the path of one.
 */
export function compareContracts(old: Contract | string | URL, next: Contract | string | URL): Comparison {
  const [before, after] = [toContract(old), toContract(next)];
  const differences = [
    ...compareSettings(before, after),
    ...compareEvents(before, after),
    ...compareOrder(before, after),
  ];
  const changes = fold(differences, after).sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind));
  const found = changes.map(({ kind }) => kind);
  const { required, faults, staleEvents, isCovered, summary } = checkBump(before, after, differences, found);

  const findings = changes.map(
    ({ kind, events, reason, before: expected, after: seen, ...rest }): Comparison['findings'][number] => {
      const isError =
        !isCovered(kind) || (kind === 'breaking' && events.some((name) => staleEvents.has(name)));
      const more = events.length > 4 ? ` and ${events.length - 4} more` : '';
      const affected = events.length > 1 ? ` It affects ${events.slice(0, 4).join(', ')}${more}.` : '';
      return {
        ...rest,
        kind,
        severity: isError ? 'error' : 'note',
        message: `${kind[0]!.toUpperCase()}${kind.slice(1)}: ${reason}${affected}`,
        event: events.length === 1 ? events[0] : undefined,
        expected,
        seen,
      };
    },
  );
  return { ok: faults.length === 0, required, changes, findings: [...findings, ...faults], summary };
}

const kinds: ChangeKind[] = ['breaking', 'additive', 'cosmetic'];

/** An edit to the envelope or a shared definition is found once for each event, and reported once. */
function fold(differences: Difference[], contract: Contract): Change[] {
  const changes = new Map<string, Change>();
  for (const { rule, says, field, at, event, before, after } of differences) {
    const path = field?.length ? formatPath(field) : nameOf(at);
    const reason = field ? `${field.length > 0 ? path : 'The line'} ${says}.` : `${says}.`;
    const key = JSON.stringify([rule, at, reason, field ? '' : event]);
    const change = changes.get(key) ?? {
      kind: kindByRule[rule],
      rule,
      events: [],
      path,
      reason,
      before,
      after,
      ...locateInContract(contract, at),
    };
    if (event !== undefined && change.events.at(-1) !== event) change.events.push(event);
    changes.set(key, change);
  }
  return [...changes.values()];
}
