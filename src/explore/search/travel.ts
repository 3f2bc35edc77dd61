import { drawFrame } from '../../screen/draw-frame.js';
import { Session, type Size, type Subject } from '../app/session.js';
import { changedSlots } from '../app/state.js';
import { linksOf, type Move, movesOf, type Path, stepsOf, writeSteps } from '../app/steps.js';
import type { Node } from './graph.js';

/** How many nodes are looked at to find work near the app's present state. */
const MOST_NEARBY = 150;

/** The cheapest known way from a node to one that is wanted, if it costs at most `mostCost`. */
export function findNearby(
  start: Node,
  isWanted: (node: Node) => boolean,
  mostCost: number,
): { node: Node; moves: Move[] } | undefined {
  const ways = new Map<Node, { moves: Move[]; cost: number }>([[start, { moves: [], cost: 0 }]]);
  for (const [node, way] of ways) {
    if (isWanted(node)) return { node, moves: way.moves };
    if (ways.size >= MOST_NEARBY) continue;
    for (const { to, moves } of node.edges.values()) {
      if (!to || to.exit || ways.has(to)) continue;
      const cost = moves.reduce((sum, [, each]) => sum + each, way.cost);
      if (cost <= mostCost) ways.set(to, { moves: [...way.moves, ...moves], cost });
    }
  }
  return undefined;
}

/** Thrown when a slot proves to differ from run to run, or to count laps. The states that are known include it, so the search starts again. */
export class StatesChanged extends Error {}

/**
 * Finds out why the very steps that first led to a node have now led elsewhere. It throws if that shows on the screen,
 * or if some slots are to blame. Otherwise the first run was different in a way that does not matter, as by filling a cache.
 */
export async function explainMismatch(subject: Subject, session: Session, node: Node): Promise<void> {
  if (session.failure || session.liveArea !== node.look.area)
    throw await describeMismatch(subject, session.size, node.trail, node.look.area);
  const { state } = session;
  await session.close();
  const again = await Session.open(subject, session.size);
  await again.perform(...movesOf(node.trail));
  const slots = again.failure
    ? []
    : changedSlots(state, again.state).filter((slot) => !/^(line\+|timers$)/.test(slot));
  await again.close();
  for (const slot of slots) subject.unstable.add(slot);
  if (slots.length > 0) throw new StatesChanged();
}

/** Replays the steps one by one, to name the first after which the screen is not what it was. */
async function describeMismatch(
  subject: Subject,
  size: Size,
  trail: Path | undefined,
  last: string,
): Promise<Error> {
  const session = await Session.open(subject, size);
  const moves = movesOf(trail);
  let [reached, first] = [trail, last];
  for (const [index, link] of linksOf(trail).entries()) {
    await session.perform(moves[index]!);
    if (link.shown === undefined || (!session.failure && link.shown === session.liveArea)) continue;
    [reached, first] = [link, link.shown];
    break;
  }
  const [crash] = session.takeProblems().filter(({ kind }) => kind === 'crash');
  const draw = (frame: string): string => drawFrame({ frame, columns: size[0], rows: size[1] });
  const then = crash ? `crashed: ${crash.describe()}` : `showed:\n\n${draw(session.liveArea)}`;
  await session.close();
  return notAlike(reached, `At first it showed:\n\n${draw(first)}\n\nThe next time it ${then}`);
}

export function notAlike(path: Path | undefined, difference: string): Error {
  const steps = writeSteps(stepsOf(path)).map((line) => `  ${line}`);
  const where = steps.length > 0 ? `after these steps:\n\n${steps.join('\n')}` : 'as soon as it starts.';
  return new Error(
    `explore() cannot go on, because the app does not replay alike. Two runs differ ${where}\n\n${difference}\n\n` +
      "Look for state that outlives a mount, such as a module's variable or store, and reset it in the function that you pass to explore(). " +
      'Or look for a value from outside, such as crypto.randomUUID() or a mock that counts its calls.',
  );
}
