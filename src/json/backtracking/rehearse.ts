import type { Fork, Program, Step } from './program.js';

/** How many choices a pattern may try from one place in a text. The engine takes about a second for these. */
export const MAX_TRIES = 100_000_000;

/**
 * Tries a pattern's choices in the engine's order, and counts them. A choice that has failed at a place is not
 * tried there again, but its count is added again, so even a count that doubles with each character comes quickly.
 * It gives the place from which the engine can safely search, or `undefined` if nothing matches.
 */
export function rehearse(program: Program, text: string, start: number): number | undefined | 'endless' {
  const rehearsal = new Rehearsal(program, text);
  for (let at = start; at <= text.length; at += widthOf(codeAt(program, text, at))) {
    rehearsal.tries = 0;
    const outcome = rehearsal.run(program.start, at);
    if (outcome === 'endless') return outcome;
    if (outcome !== 'fails') return program.isExact ? at : start;
  }
  return program.isExact ? undefined : start;
}

/** `unknown` is for a text that would take too much memory or work to rehearse, which is left to the engine. */
type Outcome = 'matches' | 'fails' | 'endless' | 'unknown';

/** A choice whose second way, or whose failure, is still to come. */
interface Choice {
  fork: Fork;
  at: number;
  triesBefore: number;
  isOnSecond: boolean;
  /** Where the same fork was entered last before this. */
  earlierEntry: number | undefined;
  marks: readonly number[];
}

const MAX_OPEN_CHOICES = 1_000_000;
const MAX_REMEMBERED = 50_000_000;
/** Most matches are over before remembering would pay. */
const TRIES_BEFORE_REMEMBERING = 1000;

class Rehearsal {
  tries = 0;
  #triesMade = 0;
  /** For each fork and place, the tries that it took to fail there, or -1 if it led to a match. */
  readonly #outcomes: (Float32Array | undefined)[] = [];
  #remembered = 0;
  readonly #entries: (number | undefined)[] = [];
  #marks: readonly number[] = [];

  constructor(
    private readonly program: Program,
    private readonly text: string,
  ) {}

  run(first: Step, start: number): Outcome {
    const open: Choice[] = [];
    let at = start;
    for (let step = first; step.kind !== 'end';) {
      let next: Step | undefined;
      if (step.kind === 'fork') {
        const known = this.#outcomes[step.id]?.[at] ?? 0;
        if (known < 0) break;
        this.tries += known;
        if (known === 0) next = this.#enter(step, at, open);
        if (this.tries > MAX_TRIES) return 'endless';
        if (open.length > MAX_OPEN_CHOICES || this.#triesMade > 5e6 + 50 * this.text.length) return 'unknown';
      } else if (step.kind === 'look') {
        const outcome = this.run(step.body, at);
        if (outcome === 'endless' || outcome === 'unknown') return outcome;
        if ((outcome === 'matches') !== step.negate) next = step.next;
      } else {
        at = this.#advance(step, at);
        if (at >= 0) next = step.next;
      }
      if (!next) {
        const choice = this.#backtrack(open);
        if (!choice) return 'fails';
        next = choice.fork.second;
        at = choice.at;
      }
      step = next;
    }
    // A lookahead may be asked again at the next place.
    for (const choice of open) this.#remember(choice, -1);
    return 'matches';
  }

  #enter(fork: Fork, at: number, open: Choice[]): Step {
    const earlierEntry = this.#entries[fork.id];
    open.push({ fork, at, triesBefore: this.tries, isOnSecond: false, earlierEntry, marks: this.#marks });
    this.#entries[fork.id] = at;
    this.#triesMade++;
    // With nothing remembered, each try takes its full time here, which is many times the engine's.
    this.tries += this.program.hasBackreference ? 50 : 1;
    return fork.first;
  }

  /** The latest choice that has a way left. */
  #backtrack(open: Choice[]): Choice | undefined {
    for (let choice; (choice = open.at(-1)); open.pop()) {
      if (!choice.isOnSecond) {
        choice.isOnSecond = true;
        this.#marks = choice.marks;
        return choice;
      }
      this.#entries[choice.fork.id] = choice.earlierEntry;
      this.#remember(choice, this.tries - choice.triesBefore);
    }
    return undefined;
  }

  #remember({ fork: { id }, at }: Choice, outcome: number): void {
    if (!this.#outcomes[id]) {
      const isWorthIt = this.#triesMade >= TRIES_BEFORE_REMEMBERING && this.#remembered <= MAX_REMEMBERED;
      if (!isWorthIt || this.program.hasBackreference) return;
      this.#remembered += this.text.length + 1;
      this.#outcomes[id] = new Float32Array(this.text.length + 1);
    }
    this.#outcomes[id][at] = outcome;
  }

  /** The place after a step that has no choice in it, or -1 if it fails. */
  #advance(step: Exclude<Step, { kind: 'fork' | 'look' | 'end' }>, at: number): number {
    const { program, text } = this;
    switch (step.kind) {
      case 'character': {
        if (at === (step.isBackward ? 0 : text.length)) return -1;
        const from = step.isBackward ? at - widthOf(codeAt(program, text, at - 2)) : at;
        const code = codeAt(program, text, from);
        if (!step.takes(code)) return -1;
        return step.isBackward ? from : at + widthOf(code);
      }
      case 'edge':
        step.test.lastIndex = at;
        return step.test.test(text) ? at : -1;
      case 'progress':
        return this.#entries[step.since.id] === at ? -1 : at;
      case 'mark':
        this.#marks = Object.assign(this.#marks.slice(), { [step.slot]: at });
        return at;
      case 'backreference': {
        const matched = text.slice(this.#marks[step.slot] ?? 0, this.#marks[step.slot + 1] ?? 0);
        return text.startsWith(matched, at) ? at + matched.length : -1;
      }
    }
  }
}

function codeAt({ isUnicode }: Program, text: string, at: number): number {
  return isUnicode ? (text.codePointAt(at) ?? 0) : text.charCodeAt(at);
}

function widthOf(code: number): number {
  return code > 0xffff ? 2 : 1;
}
