import { append } from '../../json/lists.js';
import type { Session, Subject } from '../app/session.js';
import { changedCounters, type State } from '../app/state.js';
import type { Node } from './graph.js';
import { StatesChanged } from './travel.js';

const MOST_REPEATS = 500;
const MOST_LAPS = 3;

/**
 * Repeats one key for as long as `goOn` gives a new state, and gives those states. A list that wraps round may count
 * its laps, as ink-select-input does, and would have no last state. Such a count is left out of states from then on.
 */
export async function hold(
  subject: Subject,
  session: Session,
  first: Node,
  goOn: (node: Node) => Promise<Node | undefined>,
): Promise<Node[]> {
  const nodes: Node[] = [];
  const laps = new Map<string, State[]>();
  for (
    let node: Node | undefined = first;
    node;
    node = nodes.length < MOST_REPEATS ? await goOn(node) : undefined
  ) {
    const { area } = node.look;
    // A cursor that is only a colour moves with no change in the text, and that is no lap.
    if (area !== nodes.at(-1)?.look.area) append(laps, area, session.state);
    nodes.push(node);
    const states = laps.get(area)!;
    if (states.length < MOST_LAPS) continue;
    const counters = changedCounters(states.at(-2)!, session.state);
    for (const counter of counters) subject.unstable.add(counter);
    if (counters.length > 0) throw new StatesChanged();
    break;
  }
  return nodes;
}
