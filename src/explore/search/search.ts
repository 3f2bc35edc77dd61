import type { Checks } from '../app/checks.js';
import type { Problem } from '../app/problems.js';
import { Session, type Size } from '../app/session.js';
import type { State } from '../app/state.js';
import { extend, type Move, movesOf, type Path } from '../app/steps.js';
import { usualTexts } from '../app/views.js';
import { wait } from '../app/wait.js';
import { type Action, findEditedSlot, kindOf, PROBES } from './actions.js';
import { Agenda, THOROUGH } from './agenda.js';
import { prepare, strokesAfter } from './answers.js';
import type { Context } from './context.js';
import type { Edge, Node } from './graph.js';
import { hold } from './hold.js';
import { learnKeys, learnStep } from './learn.js';
import { Novelty } from './novelty.js';
import { Tours } from './tours.js';
import { explainMismatch, findNearby } from './travel.js';

/** Past this many states, only those with something new are kept, and past twice as many, none. So memory has a limit. */
const MOST_NODES = 3000;
/** A run is started afresh after this many steps, so that the whole of it is quick to replay. */
const LONGEST_RUN = 120;
/** How many times in a row timers may tick with nothing new on the screen. */
const [MOST_TICKS, MOST_DOUBTFUL_TICKS] = [200, 20];
/** How many steps go to random walks once all that is known has been tried. They find state that cannot be read. */
const [WALKING, LONGEST_WALK] = [300, 30];

/** The search at one size. */
export class Search {
  readonly size: Size;
  readonly nodes = new Map<string, Node>();
  readonly agenda: Agenda;
  /** Missing if the app crashes as it starts. */
  start: Node | undefined;
  /** What the guard refused the app as it started. */
  firstAttempts: string[] = [];
  /** Whether there has been a moment at which each value that was known had been followed to each screen. */
  wasThorough = false;
  #hasDroppedStates = false;
  readonly #context: Context;
  readonly #checks: Checks;
  readonly #novelty: Novelty;
  /** The runs of one key that have been followed to their end. */
  readonly #held = new Set<string>();
  readonly #tours: Tours;
  #steps = 0;
  #session!: Session;
  #runLength = 0;
  /** The state that the app is in, if that is known and the app can go on. */
  #at: Node | undefined;

  constructor(context: Context, size: Size) {
    [this.#context, this.size, this.agenda] = [context, size, new Agenda(context.texts)];
    this.#checks = context.createChecks();
    this.#novelty = new Novelty((text) => context.views.isTyped(text));
    this.#tours = new Tours(this.nodes, this.agenda, {
      steps: () => this.#steps,
      restart: () => this.#goToStart(),
      take: async (from, stroke) => {
        if (prepare(from, stroke, this.#session.state.slots)) await this.#take(from, stroke.action);
        return this.#at;
      },
    });
  }

  get isComplete(): boolean {
    return !this.#hasDroppedStates && !this.agenda.next();
  }

  /** Goes on until the context says stop, or nothing up to that tier is left. It can be called again. */
  async run(lastTier: number = Infinity): Promise<void> {
    try {
      if (!this.#session) await this.#begin();
      for (let walked = 0; this.start && !this.#context.isOver();) {
        const next = this.agenda.next();
        this.wasThorough ||= (next?.tier ?? Infinity) >= THOROUGH;
        if ((next?.tier ?? Number.MAX_VALUE) > lastTier) break;
        const action = next && this.#at && this.agenda.choose(this.#at, next.tier);
        if (action) await this.#follow(this.#at!, action);
        else if (next && next.tier > 0 && this.#tours.isDue) await this.#tour();
        else if (next) await this.#travel(next.node, next.tier);
        else if (this.#hasDroppedStates || walked < WALKING) walked += await this.#walk();
        else break;
      }
    } finally {
      this.#at = undefined;
      await this.#session?.close();
    }
  }

  async #begin(): Promise<void> {
    await this.#restart();
    const session = this.#session;
    this.firstAttempts = session.takeAttempts();
    if (this.firstAttempts.length > 0 && (session.failure || session.exit?.startsWith('exit '))) {
      throw new Error(
        `explore() could not start the app, because the app tried to ${this.firstAttempts.join(' and to ')}. ` +
          "Mock that, or let it happen with allow: ['file-write'], ['child-process'], ['signal'] or ['network'].",
      );
    }
    if (!session.failure) this.#at = this.start = await this.#arrive(undefined, '', [], true);
    this.#report(session.takeProblems(), undefined, [], this.start);
  }

  async #restart(): Promise<void> {
    await this.#session?.close();
    this.#session = await Session.open(this.#context.subject, this.size);
    this.#runLength = 0;
  }

  /** Brings the app to the node, or to a nearer one of its tier. */
  async #travel(wanted: Node, tier: number): Promise<void> {
    this.agenda.noteVisit(wanted);
    const fromStart = (wanted.path?.cost ?? 0) + 4;
    const isWaiting = (node: Node): boolean => this.agenda.isAsUrgent(node, wanted, tier);
    const near =
      this.#at && this.#runLength < LONGEST_RUN ? findNearby(this.#at, isWaiting, fromStart) : undefined;
    if (near ? await this.#go(near.node, near.moves) : await this.#replay(wanted, wanted.path)) return;
    const node = near?.node ?? wanted;
    // The steps that seemed to do nothing may have changed state that cannot be read.
    node.path = node.trail;
    if (await this.#replay(node, node.trail)) return;
    const id = this.#session.failure ? '' : this.#session.state.id;
    await explainMismatch(this.#context.subject, this.#session, node);
    this.nodes.set((node.id = id), node);
  }

  async #replay(node: Node, path: Path | undefined): Promise<boolean> {
    await this.#restart();
    return this.#go(node, movesOf(path));
  }

  async #go(node: Node, moves: Move[]): Promise<boolean> {
    const session = this.#session;
    await this.#perform(moves);
    const hasArrived = !session.failure && session.state.id === node.id;
    const problems = session.takeProblems();
    if (!hasArrived) this.#report(problems, undefined, movesOf(session.trail), this.#at);
    session.takeAttempts();
    this.#at = hasArrived ? node : undefined;
    return hasArrived;
  }

  #perform(moves: Move[]): Promise<void> {
    this.#runLength += moves.length;
    for (const [, cost] of moves) this.#steps += cost;
    return this.#session.perform(...moves);
  }

  /** Takes the action. If that goes on along a list, it is repeated up to the list's end. */
  async #follow(from: Node, action: Action): Promise<void> {
    const goOn = async (before: Node): Promise<Node | undefined> => {
      const known = this.nodes.size;
      const node = await this.#take(before, action);
      return this.nodes.size > known && node?.place === before.place && !node.exit ? node : undefined;
    };
    const first = await goOn(from);
    const run = `${action} ${(from.entry ?? from).view.key}`;
    if (!first || kindOf(action) !== 'key' || this.#held.has(run)) return;
    // Any other key is held only once it has stopped bringing anything new.
    if (action !== 'down' && (first.newness < 2 || from.via !== action)) return;
    this.#held.add(run);
    const step = async (node: Node): Promise<Node | undefined> =>
      this.#context.isOver() ? undefined : goOn(node);
    const nodes = await hold(this.#context.subject, this.#session, first, step);
    this.agenda.noteRun(action, nodes);
  }

  async #goToStart(): Promise<Node | undefined> {
    if (!(await this.#replay(this.start!, undefined))) await this.#travel(this.start!, 0);
    return this.#at;
  }

  async #tour(): Promise<void> {
    await this.#tours.run(this.#context);
    if (this.#at && !this.nodes.has(this.#at.id)) this.#at = undefined;
  }

  /** Takes some random steps from the start, among those that have done something. The result is how many. */
  async #walk(): Promise<number> {
    const { random, isOver } = this.#context;
    await this.#goToStart();
    let steps = 1;
    for (; steps < LONGEST_WALK && this.#at && !isOver(); steps++) {
      const at: Node = this.#at;
      const known = [...at.edges].flatMap(([action, { hasEffect, to }]) =>
        hasEffect && to && !to.exit ? action : [],
      );
      const actions = [
        ...known,
        ...this.agenda.pending(at).filter((action) => at.place.tallies.get(action)?.moves),
      ];
      if (actions.length === 0) return LONGEST_WALK;
      await this.#take(at, actions[Math.floor(random() * actions.length)]!);
    }
    return steps;
  }

  /** Takes one action, records where it led, and gives that node. */
  async #take(from: Node, action: Action): Promise<Node | undefined> {
    const session = this.#session;
    const [before, work, writes, known] = [session.state, session.work, session.writes, this.nodes.size];
    const { moves, isIdle } = await this.#act(from, action);
    const attempts = session.takeAttempts();
    const edited = session.failure || session.exit ? undefined : this.#findEdit(from, action, before);
    let to: Node | undefined;
    if (isIdle) to = from;
    else if (!session.failure && !edited)
      to = await this.#arrive(from, action, moves, session.writes > writes);
    if (to && to.place !== from.place) this.#novelty.noteLeaving(from.place, before, session.state);
    // One commit that changes nothing is a state that was set to an equal one. Two are a change and its undoing.
    const hasWorked =
      !isIdle && (session.work.commits > work.commits + 1 || session.work.others > work.others);
    const edge: Edge = { to, moves, hasEffect: to !== from || hasWorked || attempts.length > 0 };
    this.#report(session.takeProblems(), from, moves, to ?? from);

    const isKept = !to || this.nodes.get(to.id) === to;
    if (!from.edges.has(action) && (isKept || !this.#tours.isOn))
      from.edges.set(action, isKept ? edge : { ...edge, to: undefined });
    this.#tours.note(from, action, edge, this.nodes.size > known);
    const outcome = {
      edge,
      attempts,
      hasCrashed: session.failure === 'crash',
      isTyping: edited !== undefined,
    };
    if (learnStep(from, action, outcome)) this.#refile(from);
    this.#at = isIdle || to?.exit ? undefined : to;
    if (edited && action !== 'backspace' && action !== 'delete')
      await this.#go(from, [[['press', 'backspace'], 1]]);
    return to;
  }

  async #act(from: Node, action: Action): Promise<{ moves: Move[]; isIdle: boolean }> {
    const [session, kind, { place, field }] = [this.#session, kindOf(action), from];
    if (kind === 'wait') {
      const mostTicks = this.agenda.isPromising(place, action) ? MOST_TICKS : MOST_DOUBTFUL_TICKS;
      const isNews = ({ tree }: State): boolean => this.#context.views.of(tree).key !== from.view.key;
      const { move, isIdle, ticking } = await wait(session, mostTicks, isNews);
      for (const slot of ticking) this.#novelty.ticking.add(slot);
      this.#runLength++;
      return { moves: [move], isIdle };
    }
    const text = action.slice('text:'.length);
    let moves: Move[] = [[['press', action], 1]];
    if (kind === 'clear') moves = Array.from({ length: field!.length }, () => [['press', 'backspace'], 1]);
    // A paste is one render, where typing is one for each character.
    const pastes = kind === 'text' && text !== usualTexts[0] && !place.ignoresPaste;
    if (kind === 'text') moves = [pastes ? [['paste', text], 1] : [['type', text], text.length]];
    await this.#perform(moves);
    if (!pastes || text !== usualTexts[1] || session.failure || session.state.id !== from.id)
      return { moves, isIdle: false };
    place.ignoresPaste = true;
    return this.#act(from, action);
  }

  /** The slot of the field, if the key has only changed its text. Such a state is not kept, since there is no end to them. */
  #findEdit(from: Node, action: Action, before: State): string | undefined {
    if (kindOf(action) !== 'key' || !(PROBES.includes(action) || from.place.hasField)) return undefined;
    const slot = findEditedSlot(before, this.#session.state, action);
    if (slot === undefined || (from.field && from.field.slot === slot)) return slot;
    const value = String(before.slots.get(slot) ?? '');
    from.field = {
      slot,
      length: value.length,
      isFilled: this.#context.views.isTyped(value) || value.length > 40,
    };
    if (this.nodes.has(from.id)) this.agenda.file(from);
    return slot;
  }

  /** The node of the state that the app is in. One that is new is checked, and kept if there is room. */
  async #arrive(from: Node | undefined, action: Action, moves: Move[], hasWritten: boolean): Promise<Node> {
    const { views, places, keys } = this.#context;
    const session = this.#session;
    const { state, exit, trail } = session;
    const id = exit ? `${state.id} ${exit}` : state.id;
    const known = this.nodes.get(id);
    if (known && !hasWritten) return known;
    const { look, problems } = await this.#checks.run(session, hasWritten);
    if (trail) trail.shown = look.area;
    if (known) return (this.#report(problems, from, moves, known), known);

    const view = views.of(state.tree);
    const place = places.of(view, from, action);
    const stays = from?.place === place;
    const isPassing = this.#tours.isOn && this.agenda.nodesOf(place).length > 0;
    const isFilled = stays && from.field && (from.field.isFilled || kindOf(action) === 'text');
    const node: Node = {
      id,
      place,
      view: place.views.find(({ key }) => key === view.key) ?? view,
      look,
      newness: isPassing ? 3 : this.#novelty.judge(state, view.key, place),
      entry: stays ? (from.entry ?? from) : undefined,
      via: action,
      strokes: stays ? strokesAfter(from, action) : [],
      path: extend(from?.path, moves),
      trail,
      edges: new Map(),
      filled: stays
        ? [...new Set([...from.filled, ...(kindOf(action) === 'text' ? [from.field!.slot] : [])])]
        : [],
      readsKeys: session.readsKeys,
      timers: state.timers,
      exit,
      isUncertain: session.wasRefused || session.isBusy,
      field: isFilled
        ? from.field && {
            ...from.field,
            isFilled,
            length: String(state.slots.get(from.field.slot) ?? '').length,
          }
        : undefined,
    };
    if (!exit && learnKeys(node, session, keys)) this.#refile(node);
    if (isPassing) this.#tours.pass(node);
    else if (this.nodes.size < (node.newness < 3 ? 2 * MOST_NODES : MOST_NODES)) {
      this.nodes.set(id, node);
      this.agenda.add(node, stays ? from : undefined);
    } else this.#hasDroppedStates = true;
    this.#report(problems, from, moves, node);
    return node;
  }

  #refile({ place }: Node): void {
    for (const node of this.agenda.nodesOf(place)) this.agenda.file(node);
  }

  #report(problems: Problem[], from: Node | undefined, moves: Move[], on: Node | undefined): void {
    const { size, trail } = this.#session;
    for (const problem of problems)
      this.#context.notice({ problem, size, place: on?.place, timers: on?.timers ?? '', from, moves, trail });
  }
}
