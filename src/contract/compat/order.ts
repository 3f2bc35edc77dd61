import { canonicalJson } from '../../json/canonical.js';
import { listOf } from '../../json/lists.js';
import type { Contract, EventDefinition, OrderRule } from '../document/document.js';
import {
  allowsUnlisted,
  choicesOf,
  listedEvents,
  matchesEvent,
  strangerUnder,
} from '../document/event-name.js';
import { type Guarantee, spellGuarantee } from '../model/guarantees.js';
import { type Difference, undecidedNote } from './change.js';
import { type Claim, claimsOf, type Covers, createExpander, unmet } from './claims.js';
import { isDecidable, isWithin } from './patterns.js';

/** Each old guarantee must follow from a new one, however the rules are grouped, ordered or globbed. */
export function compareOrder(old: Contract, next: Contract): Difference[] {
  const [oldEvents, newEvents] = [listedEvents(old), listedEvents(next)];
  // The new stream holds the new contract's events, so both sides' globs range over those.
  const globs = allowsUnlisted(next) ? [...(old.order ?? []), ...(next.order ?? [])].flatMap(globsIn) : [];
  const names = [...newEvents.keys(), ...new Set(globs.map(strangerUnder))];
  const expand = createExpander(names);
  const [before, after] = [claimsOf(old, expand), claimsOf(next, expand)];
  // A consumer skips events that it does not know, so the old rules must hold for what is left of the stream too.
  const skipped = new Set(allowsUnlisted(old) ? [] : names.filter((name) => !oldEvents.has(name)));
  const beforeSkipping =
    skipped.size === 0 ? [] : claimsOf(old, createExpander(names.filter((name) => !skipped.has(name))));
  for (const claim of beforeSkipping) for (const name of skipped) claim.ignoring.add(name);

  const mayHold: Covers = (narrow, wide) => isWithin(narrow, wide) || !isDecidable(narrow, wide);
  const keyOf = ({ guarantee }: Claim): string => `${guarantee.index} ${guarantee.kind}`;
  const surelyLost = new Set(unmet(before, after, mayHold).map(keyOf));
  const weakened = unmet(before, after, isWithin);
  const reported = new Set(weakened.map(keyOf));
  const undermined = unmet(beforeSkipping, after, isWithin).filter((claim) => !reported.has(keyOf(claim)));

  const loss = ({ guarantee }: Claim, lead: string, note = ''): Difference => {
    const { rule } = guarantee;
    const successor = next.order?.findIndex(
      (other) => canonicalJson(other.event) === canonicalJson(rule.event),
    );
    return {
      rule: isExempt(oldEvents, guarantee) ? 'stability/exempt' : 'order/weakened',
      says: `${lead}: ${spellGuarantee(guarantee)}${note}`,
      at: successor === undefined || successor < 0 ? ['order'] : ['order', successor],
      before: canonicalJson(rule),
      ...subjectOf(rule),
    };
  };
  const lost = [
    ...weakened.map((claim) =>
      surelyLost.has(keyOf(claim))
        ? loss(claim, 'No longer guaranteed')
        : loss(claim, 'With the new "where", this may no longer be guaranteed', `. ${undecidedNote}`),
    ),
    ...undermined.map((claim) => {
      const covered = [...skipped].filter(
        (name) => newEvents.has(name) && matchesEvent(globsIn(claim.guarantee.rule), name),
      );
      const which = covered.join(' and ') || 'unlisted events';
      return loss(
        claim,
        `An old consumer skips ${which}, which a glob now covers, so it cannot rely on this`,
      );
    }),
  ];
  const gained = unmet(after, before, isWithin).map(({ guarantee }): Difference => ({
    rule: isExempt(newEvents, guarantee) ? 'stability/exempt' : 'order/added',
    says: `Now guaranteed: ${spellGuarantee(guarantee)}`,
    at: ['order', guarantee.index],
    after: canonicalJson(guarantee.rule),
    ...subjectOf(guarantee.rule),
  }));
  return [...lost, ...gained];
}

/** Whether a guarantee is about free-form events alone, on either side. */
function isExempt(events: Map<string, EventDefinition>, { rule, kind }: Guarantee): boolean {
  return [rule.event, kind === 'after' || kind === 'followedBy' ? rule[kind] : undefined].some((names) => {
    const meant = [...events].filter(([name]) => matchesEvent(names, name));
    return meant.length > 0 && meant.every(([, { stability }]) => stability === 'free-form');
  });
}

function globsIn({ event = '*', after, followedBy, ignoring, unless, between }: OrderRule): string[] {
  return [event, after, followedBy, ignoring, unless, between?.from, between?.to]
    .flatMap(choicesOf)
    .flatMap((choice) => listOf(choice.event))
    .filter((name) => name.includes('*'));
}

function subjectOf({ event }: OrderRule): Pick<Difference, 'event'> {
  return event === undefined ? {} : { event: listOf(event).join(' or ') };
}
