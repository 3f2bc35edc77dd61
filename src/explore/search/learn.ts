// What a place keeps from each state and each step on it.
import { findComparedKeys } from '../app/hints.js';
import type { Session } from '../app/session.js';
import { isSameScreen } from '../app/views.js';
import { type Action, edits, kindOf, PROBES } from './actions.js';
import type { Edge, Node } from './graph.js';
import type { Route } from './places.js';

/** After this many keys that nothing named have done something, the place is taken to answer any key. */
const MOST_STRAYS = 12;

/** Adds the keys that this state names or compares with. The result is whether there was a new one. */
export function learnKeys({ place, look, newness }: Node, session: Session, own: readonly string[]): boolean {
  const before = place.keyboard.keys.size + place.hints.size;
  const compared =
    newness < 2 ? session.state.tree.components.flatMap(({ code }) => code.flatMap(findComparedKeys)) : [];
  for (const key of own) place.keyboard.keys.add(key);
  for (const key of [...look.hints.flatMap(({ keys }) => keys), ...compared])
    if (!place.keyboard.keys.has(key) && key !== 'ctrl+c' && session.canPress(key))
      place.keyboard.keys.add(key);
  for (const hint of look.hints) {
    const name = hint.keys.join();
    if (hint.isSure && !place.hints.has(name) && hint.keys.every((key) => session.canPress(key)))
      place.hints.set(name, hint);
  }
  return place.keyboard.keys.size + place.hints.size > before;
}

export interface Outcome extends Pick<Route, 'attempts'> {
  edge: Edge;
  hasCrashed: boolean;
  /** The key only changed the text of a field. */
  isTyping: boolean;
}

/** The result is whether the action is now worth more on the place's other states. */
export function learnStep(
  from: Node,
  action: Action,
  { edge, attempts, hasCrashed, isTyping }: Outcome,
): boolean {
  const { place } = from;
  const { to, hasEffect } = edge;
  const tally = place.tallyOf(action);
  const hasMoved = isTyping ? PROBES.includes(action) : to !== undefined && to !== from && !to.exit;
  tally.tries++;
  tally.effects += Number(hasEffect);
  // A key that crashes in one state may lead on in another.
  tally.moves += Number(hasMoved || hasCrashed);
  place.hasField ||= isTyping;
  place.hasChoices ||= hasMoved && (action === 'down' || action === 'up');
  place.leadsOn ||= action !== 'ctrl+c' && to !== undefined && (to.place !== place || to.exit !== undefined);

  if (
    place.keyboard.unswept.delete(action) &&
    hasEffect &&
    !place.keyboard.keys.has(action) &&
    action !== 'ctrl+c'
  ) {
    if (!isTyping) place.keyboard.keys.add(action);
    if (++place.keyboard.strays >= MOST_STRAYS) place.keyboard.unswept.clear();
  }
  if (hasEffect && kindOf(action) === 'key') skipAlikeKeys(from, action, isTyping);

  if (to?.place !== place || to.exit || attempts.length > 0) {
    const stays = to !== undefined && isSameScreen(from.view, to.view, edits(action));
    const route: Route = { action, to: to?.place, ending: hasCrashed ? 'crash' : to?.exit, attempts, stays };
    if (route.to || route.ending || attempts.length > 0)
      place.routes.set([action, route.to?.id, route.ending, ...attempts].join('\n'), route);
  }
  return hasMoved && tally.moves === 1;
}

/** A handler that looks for `q` gets Ctrl+Q too. One that takes a probe takes every letter. */
function skipAlikeKeys({ place }: Node, key: string, isTyping: boolean): void {
  if (!isTyping) place.keyboard.unswept.delete(`ctrl+${key}`);
  if (key !== PROBES[0]) return;
  for (const each of place.keyboard.unswept)
    if (each.length === 1 || (!isTyping && each !== 'ctrl+c')) place.keyboard.unswept.delete(each);
}
