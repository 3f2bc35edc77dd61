import SemVer from 'semver/classes/semver.js';
import type { Finding } from '../../messages/finding.js';
import type { Contract } from '../document/document.js';
import { listedEvents } from '../document/event-name.js';
import { locateInContract } from '../document/load.js';
import { type ChangeKind, type Difference, isBreaking } from './change.js';

/** Names the part of a version that must rise. */
export type Bump = 'major' | 'minor' | 'none';

export interface Verdict {
  required: Bump;
  /** Each version that must change. */
  faults: Finding[];
  /** The events that changed in a breaking way and kept their version. */
  staleEvents: Set<string>;
  isCovered: (kind: ChangeKind) => boolean;
  summary: string;
}

export function checkBump(
  old: Contract,
  next: Contract,
  differences: Difference[],
  kinds: ChangeKind[],
): Verdict {
  const [from, to] = [new SemVer(old.version), new SemVer(next.version)];
  const isCovered = (kind: ChangeKind): boolean => kind === 'cosmetic' || covers(from, to, bumpFor[kind]);
  const worst = kinds[0] ?? 'cosmetic';
  const required = bumpFor[worst];
  const faults: Finding[] = [];
  const fault = (rule: string, at: string[], details: Omit<Finding, 'rule' | 'severity'>): number =>
    faults.push({ rule, severity: 'error', path: 'version', ...locateInContract(next, at), ...details });

  const expected = required === 'none' ? old.version : new SemVer(old.version).inc(required).version;
  if (!isCovered(worst)) {
    const message = `${worst === 'breaking' ? 'A breaking' : 'An additive'} change needs a new ${required} version. Set version to ${expected}; it is ${next.version}.`;
    fault(`version/${required}-required`, ['version'], { message, expected, seen: next.version });
  } else if (to.compare(from) < 0) {
    const message = `The version went down, from ${old.version} to ${next.version}.`;
    fault('version/decreased', ['version'], { message, expected, seen: next.version });
  }

  // An event's version stands for its own lines. Order rules and size limits are the stream's.
  const broken = new Set(
    differences
      .filter((change) => isBreaking(change) && (change.field ?? change.rule === 'stability/lowered'))
      .map(({ event }) => event),
  );
  const staleEvents = new Set<string>();
  const nextEvents = listedEvents(next);
  for (const [event, { version: was, stability }] of listedEvents(old)) {
    const is = nextEvents.get(event)?.version;
    if (was === undefined || is === undefined || is > was || stability === 'free-form') continue;
    const at = ['events', event, 'version'];
    if (broken.has(event)) {
      staleEvents.add(event);
      const message = `This event has a breaking change. Set its version to ${was + 1}; it is ${is}.`;
      fault('version/event-required', at, { event, message, expected: String(was + 1), seen: String(is) });
    } else if (is < was) {
      const message = `The event's version went down, from ${was} to ${is}.`;
      fault('version/decreased', at, { event, message, expected: String(was), seen: String(is) });
    }
  }
  return { required, faults, staleEvents, isCovered, summary: summarize(old, next, kinds, faults) };
}

const bumpFor: Record<ChangeKind, Bump> = { breaking: 'major', additive: 'minor', cosmetic: 'none' };

function covers(from: SemVer, to: SemVer, bump: Bump): boolean {
  // A prerelease belongs to the release that it names, so 2.0.0-rc.1 to 2.0.0 still counts as a major bump.
  const isPending = from.prerelease.length > 0 && from.patch === 0 && (bump === 'minor' || from.minor === 0);
  if (isPending) return to.compare(from) > 0;
  return to.major > from.major || (bump === 'minor' && to.major === from.major && to.minor > from.minor);
}

function summarize(old: Contract, next: Contract, kinds: ChangeKind[], faults: Finding[]): string {
  const counts = Object.keys(bumpFor).flatMap((kind) => {
    const count = kinds.filter((one) => one === kind).length;
    return count > 0 ? [`${count} ${kind}`] : [];
  });
  const total =
    counts.length > 0 ? `${counts.join(', ')} ${kinds.length === 1 ? 'change' : 'changes'}` : 'No changes';
  if (faults.length === 0) {
    const isNeeded = kinds.some((kind) => kind !== 'cosmetic');
    return `${total}. ${isNeeded ? `${old.version} → ${next.version} covers that.` : 'No new version is needed.'}`;
  }
  const steps = faults.map(
    ({ event, expected }) => `${event ? `the version of ${event}` : 'version'} to ${expected}`,
  );
  const more = steps.length > 3 ? `, and ${steps.length - 3} more as listed above` : '';
  return `${total}. If that is meant, set ${steps.slice(0, 3).join(', ')}${more}.`;
}
