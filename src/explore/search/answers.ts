import { type Action, kindOf } from './actions.js';
import type { Node, Stroke } from './graph.js';
import type { Keyboard, Place } from './places.js';

/** One way out of a screen. An answer is all that was done there, from entering it to leaving it. */
interface Exit {
  action: Action;
  to: Keyboard;
  endsApp: boolean;
  answers: Map<string, readonly Stroke[]>;
}

const [LONGEST_ANSWER, MOST_ANSWERS] = [24, 30];
/** How much likelier a tour is to go to a screen that it has not been on than to go back or quit. */
const ONWARD = 6;
const MOST_TICKED = 6;

/** The ways in which each screen has been left, for tours to choose from. */
export class Answers {
  readonly #exits = new Map<Keyboard, Exit[]>();

  note(from: Node, action: Action, to: Node): void {
    const answer = to.place === from.place || action === 'ctrl+c' ? undefined : strokesAfter(from, action);
    if (!answer) return;
    const { keyboard } = from.place;
    const exits = this.#exits.get(keyboard) ?? [];
    this.#exits.set(keyboard, exits);
    let exit = exits.find((each) => each.action === action && each.to === to.place.keyboard);
    if (!exit)
      exits.push((exit = { action, to: to.place.keyboard, endsApp: Boolean(to.exit), answers: new Map() }));
    if (exit.answers.size < MOST_ANSWERS) exit.answers.set(answer.map((each) => each.action).join(), answer);
  }

  /** One at random. There is none if the place has never been left. */
  choose(place: Place, visited: ReadonlySet<Keyboard>, random: () => number): readonly Stroke[] | undefined {
    const exits = this.#exits.get(place.keyboard) ?? [];
    const weights = exits.map(({ action, to, endsApp, answers }) =>
      action === 'escape' || endsApp || visited.has(to) ? 1 : ONWARD * Math.sqrt(answers.size),
    );
    let left = random() * weights.reduce((sum, weight) => sum + weight, 0);
    const answers = [...(exits.find((_, at) => (left -= weights[at]!) < 0)?.answers.values() ?? [])];
    const answer = answers[Math.floor(random() * answers.length)];
    return answer && isChecklist(place) && random() < 0.5 ? [...tickSome(random), answer.at(-1)!] : answer;
  }
}

/** What has been done on a place once this action has been taken too, unless that is too much to repeat. */
export function strokesAfter({ strokes, field }: Node, action: Action): Stroke[] | undefined {
  return strokes && strokes.length < LONGEST_ANSWER ? [...strokes, { action, slot: field?.slot }] : undefined;
}

function isChecklist({ hasChoices, hasField, tallies }: Place): boolean {
  return hasChoices && !hasField && Boolean(tallies.get('space')?.moves);
}

function tickSome(random: () => number): Stroke[] {
  const length = 1 + Math.floor(random() * MOST_TICKED);
  const actions = Array.from({ length }, () => (random() < 0.7 ? ['space', 'down'] : ['down'])).flat();
  return actions.map((action) => ({ action, slot: undefined }));
}

/** Makes the node ready for the stroke, and says whether that can be taken there. */
export function prepare(node: Node, { action, slot }: Stroke, slots: ReadonlyMap<string, unknown>): boolean {
  const kind = kindOf(action);
  if (kind === 'key') return node.readsKeys;
  if (kind === 'wait') return action === `wait:${node.timers}`;
  const text = slots.get(slot!);
  if (typeof text === 'string') node.field ??= { slot: slot!, length: text.length, isFilled: false };
  return node.field !== undefined;
}
