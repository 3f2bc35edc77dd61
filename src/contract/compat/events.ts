import { isDeepStrictEqual } from 'node:util';
import { formatPath } from '../../json/selector.js';
import { nearest } from '../../messages/suggest.js';
import { testsIn } from '../../ndjson/pattern.js';
import type { Contract, OrderRule } from '../document/document.js';
import { allowsUnlisted, matchesEvent, strangerUnder } from '../document/event-name.js';
import { type EventModel, type Model, modelOf } from '../model/events.js';
import { guaranteesOf } from '../model/guarantees.js';
import type { SchemaNode } from '../model/node.js';
import { isPossible } from '../model/possible.js';
import { type Difference, isBreaking, type Rule } from './change.js';
import { compareNaming, findOrigin } from './naming.js';
import type { Differ } from './schema/pair.js';
import { areAlike, createDiffer } from './schema/schemas.js';
import { compareLimit } from './settings.js';

/** Each event is compared whole, envelope included, so that a field may move between the two freely. */
export function compareEvents(oldContract: Contract, newContract: Contract): Difference[] {
  const [old, next] = [modelOf(oldContract), modelOf(newContract)];
  const differ = createDiffer();
  const isEnvelopeSame = areAlike(old.envelope, next.envelope);
  const added = [...next.events.keys()].filter((name) => !old.events.has(name));
  const [oldBans, newBans] = [bansOf(oldContract), bansOf(newContract)];
  const found: Difference[] = [];

  for (const [name, was] of old.events) {
    const is = next.events.get(name);
    if (!is) {
      const guess = nearest(name, added);
      const says = `The event is gone${guess ? `. It may have been renamed to ${guess}` : ''}`;
      found.push(exempted(was, { rule: 'event/removed', says, event: name, at: ['events'] }));
      continue;
    }
    const isOwnSame = areAlike(was.own, is.own);
    const isBanned = (bans: OrderRule[]): boolean => bans.some((ban) => matchesEvent(ban.event, name));
    const isImpossible = !(isOwnSame && isEnvelopeSame) && !isPossible(is.lineSchemas());
    if ((isBanned(newBans) || isImpossible) && !isBanned(oldBans) && isPossible(was.lineSchemas())) {
      const says = `The event can no longer occur, since ${isImpossible ? 'no line fits its schemas' : 'an order rule forbids it'}`;
      found.push(exempted(was, { rule: 'event/removed', says, event: name, at: ['events', name] }));
      continue;
    }
    const compare = (before: SchemaNode[], after: SchemaNode[]): Difference[] =>
      differ.schemas(
        [...old.envelope, ...before, was.identity.schema],
        [...next.envelope, ...after, is.identity.schema],
      );
    const own = [
      ...compareDefinitions(was, is),
      ...compareNaming(was, is),
      ...compareLineLimits(oldContract, newContract, was, is),
    ];
    if (isFreeForm(was)) {
      // The envelope holds for every line, a free-form event's too.
      if (!isEnvelopeSame) {
        const isKept = !compare([], is.own).some(isBreaking);
        const changes = compare([], []).filter((change) => !isKept || !isBreaking(change));
        found.push(...changes.map((change) => ({ ...change, event: name })));
      }
      if (!isOwnSame)
        own.push({ rule: 'stability/exempt', says: 'Its schema changed', at: ['events', name] });
    } else if (!isOwnSame || !isEnvelopeSame) {
      const changes = compare(was.own, is.own);
      own.push(...changes);
      if (changes.length === 0 && !isOwnSame)
        own.push(rewritten("The event's schema", ['events', name, 'schema']));
    }
    found.push(...own.map((change) => ({ ...exempted(was, change), event: name })));
  }

  // Where lines of no listed event may pass, the envelope is all that is promised of them.
  if (!isEnvelopeSame && allowsUnlisted(oldContract) && allowsUnlisted(newContract)) {
    const isNewName = ({ rule, field = [] }: Difference): boolean =>
      ['enum/widened', 'const/changed'].includes(rule) &&
      newContract.discriminator.includes(formatPath(field));
    const changes = differ.schemas(old.anyLine, next.anyLine);
    found.push(...changes.filter((change) => !isNewName(change)));
  }
  if (allowsUnlisted(oldContract)) {
    const globs = allowsUnlisted(newContract) ? [...old.globs.keys(), ...next.globs.keys()] : [];
    found.push(...compareUnlisted(old, next, new Set(globs), added, differ));
  }
  if (!isEnvelopeSame && !found.some(({ field }) => field))
    found.push(rewritten('The envelope', ['envelope']));

  for (const name of added) {
    const place = { event: name, at: ['events', name] };
    const origin = findOrigin(next.events.get(name)!, oldContract, old, differ);
    if (origin && next.events.has(origin.name)) {
      const says = `The event is new, and a consumer of the old contract takes its lines for ${origin.name}`;
      found.push({ rule: 'event/split', says, ...place });
    } else found.push({ rule: 'event/added', says: 'The event is new', ...place });
  }
  return found;
}

/** What globs promised of unlisted events must still hold, for those that are now listed too. */
function compareUnlisted(
  old: Model,
  next: Model,
  globs: Set<string>,
  added: string[],
  differ: Differ,
): Difference[] {
  const compare = (event: string, before: SchemaNode[], after: SchemaNode[]): Difference[] =>
    areAlike(before, after)
      ? []
      : differ
          .schemas([...old.anyLine, ...before], [...next.anyLine, ...after])
          .map((change) => ({ ...change, event }));
  return [
    ...[...globs].flatMap((glob) =>
      compare(glob, old.covering(strangerUnder(glob)), next.covering(strangerUnder(glob))),
    ),
    ...added
      .filter((name) => old.covering(name).length > 0)
      .flatMap((name) => compare(name, old.covering(name), next.events.get(name)!.own).filter(isBreaking)),
  ];
}

/** The rules by which an event never occurs, whatever else does. */
function bansOf(contract: Contract): OrderRule[] {
  return guaranteesOf(contract)
    .filter(
      ({ kind, rule, where }) =>
        (kind === 'max' || kind === 'count') && rule[kind] === 0 && testsIn(where).length === 0,
    )
    .map(({ rule }) => rule)
    .filter(({ unless, between }) => !unless && !between);
}

function isFreeForm({ definition }: EventModel): boolean {
  return definition.stability === 'free-form';
}

function exempted(was: EventModel, change: Difference): Difference {
  if (!isFreeForm(was) || change.rule === 'stability/raised' || change.rule === 'contract/edited')
    return change;
  return {
    ...change,
    rule: 'stability/exempt',
    says: `${change.says}. A free-form event may change in any release`,
  };
}

function rewritten(subject: string, at: string[]): Difference {
  return {
    rule: 'schema/rewritten',
    says: `${subject} is written differently, and allows the same lines`,
    at,
  };
}

function compareDefinitions(was: EventModel, is: EventModel): Difference[] {
  const [old, next] = [was.definition, is.definition];
  const found: Difference[] = [];
  const say = (rule: Rule, key: string, says: string): number =>
    found.push({ rule, says, at: ['events', is.name, key] });
  if (isFreeForm(is) && !isFreeForm(was)) {
    say('stability/lowered', 'stability', 'The event was stable, and is now free-form');
  } else if (isFreeForm(was) && !isFreeForm(is)) {
    say('stability/raised', 'stability', 'The event was free-form, and is now stable');
  }
  if (old.version === undefined && next.version !== undefined) {
    say('event/version-added', 'version', `The event now has a version, ${next.version}`);
  } else if (old.version !== next.version) {
    const says = `The event's version was ${old.version}, and is now ${next.version ?? 'absent'}`;
    say('event/version-changed', 'version', says);
  }
  for (const key of ['description', 'examples'] as const) {
    if (!isDeepStrictEqual(old[key], next[key])) say('contract/edited', key, `The event's ${key} changed`);
  }
  return found;
}

function compareLineLimits(old: Contract, next: Contract, was: EventModel, is: EventModel): Difference[] {
  const [before, after] = [was.definition.maxLineBytes, is.definition.maxLineBytes];
  if (before === after) return [];
  const at = ['events', is.name, 'maxLineBytes'];
  return compareLimit(at, before ?? old.limits?.maxLineBytes, after ?? next.limits?.maxLineBytes);
}
