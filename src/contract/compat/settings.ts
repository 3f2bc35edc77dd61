import { isDeepStrictEqual } from 'node:util';
import { foldName } from '../../secrets/names.js';
import type { Contract } from '../document/document.js';
import { allowsUnlisted } from '../document/event-name.js';
import type { Difference, Rule } from './change.js';

/** Everything outside the envelope, the events and the order rules. */
export function compareSettings(old: Contract, next: Contract): Difference[] {
  const found: Difference[] = [];
  const say = (rule: Rule, key: string, says: string): number => found.push({ rule, says, at: [key] });

  if (!isDeepStrictEqual(old.discriminator, next.discriminator)) {
    const [before, after] = [old, next].map(({ discriminator }) => discriminator.join(', ') || 'no field');
    const says = `Events were named by ${before}, and are now named by ${after}`;
    say('discriminator/changed', 'discriminator', says);
  }
  if (old.versionField === undefined && next.versionField !== undefined) {
    say('event/version-added', 'versionField', `Events now hold their version in ${next.versionField}`);
  } else if (old.versionField !== next.versionField) {
    const says = `Events no longer hold their version in ${old.versionField}`;
    say('event/version-changed', 'versionField', says);
  }
  if (!allowsUnlisted(old) && allowsUnlisted(next)) {
    const says = 'The stream may now hold events that the contract does not list';
    say('event/unknown-allowed', 'unknownEvents', says);
  } else if (old.unknownEvents !== next.unknownEvents) {
    say('contract/edited', 'unknownEvents', '"unknownEvents" changed');
  }

  for (const key of ['maxLineBytes', 'maxStreamBytes', 'maxEvents'] as const) {
    found.push(...compareLimit(['limits', key], old.limits?.[key], next.limits?.[key]));
  }
  const [wasForbidden, isForbidden] = [forbidden(old), forbidden(next)];
  for (const item of wasForbidden) {
    if (!isForbidden.includes(item)) say('forbid/loosened', 'forbid', `The stream may now hold ${item}`);
  }
  for (const item of isForbidden) {
    if (!wasForbidden.includes(item)) say('forbid/tightened', 'forbid', `The stream no longer holds ${item}`);
  }
  for (const key of ['name', 'description', 'producer', 'volatile', 'scenarios'] as const) {
    if (!isDeepStrictEqual(old[key], next[key])) say('contract/edited', key, `"${key}" changed`);
  }
  return found;
}

export function compareLimit(at: string[], old = Infinity, next = Infinity): Difference[] {
  if (old === next) return [];
  const [before, after] = [old, next].map((limit) => (limit === Infinity ? 'unlimited' : String(limit)));
  const says = `${at.at(-1)} was ${before}, and is now ${after}`;
  return [{ rule: next > old ? 'bound/loosened' : 'bound/tightened', says, at, before, after }];
}

function forbidden({ forbid: { defaults = true, keys = [], patterns = [] } = {} }: Contract): string[] {
  return [
    ...(defaults ? ['well-known tokens'] : []),
    ...keys.map((key) => `the key ${JSON.stringify(foldName(key))}`),
    ...patterns.map((pattern) => `text that matches ${JSON.stringify(pattern)}`),
  ];
}
