import { cached } from '../../json/cached.js';
import type { Hint } from '../app/hints.js';
import { isSameScreen, isScrolled, type View } from '../app/views.js';
import { type Action, edits, kindOf, PROBES, sweptKeys, usualKeys } from './actions.js';
import { areAlike, createMask, type Form } from './likeness.js';

/** What one action has done on one place, in all its states so far. */
export interface Tally {
  tries: number;
  /** How often it led to another state in which the app still ran. */
  moves: number;
  /** How often it did anything at all. */
  effects: number;
}

export interface Route {
  action: Action;
  /** Missing if the app could not go on. */
  to: Place | undefined;
  /** `crash`, or how the app exited on reaching `to`. */
  ending: string | undefined;
  attempts: string[];
  /** Whether the step stayed on one screen, though that may have been known as two places. */
  stays: boolean;
}

const MOST_VIEWS = 5000;
/** More places than this, of one shape and behind one key, are taken for the details of a list's items. */
const MOST_SIBLINGS = 12;

/** A new place is compared with this many earlier ones, and a new view with this many of each. */
const MOST_TWINS = 200;

/** The keys to try. Places that look alike share one, so that the whole keyboard is tried once for all of them. */
export class Keyboard {
  readonly keys = new Set<string>([...PROBES, ...usualKeys]);
  /** The other keys, each of which is tried in one state. */
  readonly unswept: Set<string>;
  /** How many of those did something. */
  strays = 0;

  constructor(others: readonly string[]) {
    this.unswept = new Set(others);
  }
}

/** A screen as the search knows it while it runs. The map may find that several places are one screen. */
export class Place {
  readonly views: View[] = [];
  readonly tallies = new Map<Action, Tally>();
  readonly routes = new Map<string, Route>();
  readonly hints = new Map<string, Hint>();
  hasField = false;
  ignoresPaste = false;
  /** Whether an arrow does something here, so that the items of its lists are choices. */
  hasChoices = false;
  leadsOn = false;

  constructor(
    readonly id: number,
    readonly isOneOfMany: boolean,
    readonly keyboard: Keyboard,
  ) {}

  tallyOf(action: Action): Tally {
    return cached(this.tallies, action, () => ({ tries: 0, moves: 0, effects: 0 }));
  }

  isLive({ keys }: Hint): boolean {
    return keys.some((key) => this.tallies.get(key)?.effects);
  }
}

/** The places of an app. Each size has its own search, and all of them share what they learn here. */
export class Places {
  readonly all: Place[] = [];
  readonly #byView = new Map<string, Place>();
  readonly #siblings = new Map<string, number>();

  find(view: View): Place | undefined {
    return this.#byView.get(view.key);
  }

  of(view: View, from: { place: Place; view: View } | undefined, action: Action): Place {
    const known = this.find(view);
    if (known) return known;
    if (from && this.#byView.size >= MOST_VIEWS) return from.place;
    // Text that a field has taken may change any number of lines, as in a list that it filters.
    const isFiltered =
      kindOf(action) === 'text' &&
      from?.view.shape === view.shape &&
      from.view.fixed.some((line) => view.fixed.includes(line));
    const stays = from && (isFiltered || isSameScreen(from.view, view, edits(action)));
    const place = stays
      ? from.place
      : (this.#findScrolled(view) ?? this.#create(view, `${from?.place.id} ${action} ${view.shape}`));
    place.views.push(view);
    this.#byView.set(view.key, place);
    return place;
  }

  createMask(): (view: View) => Form {
    return createMask(this.all.flatMap(({ hasChoices, views }) => (hasChoices ? views : [])));
  }

  /** The place of a list that has changed while another screen was open. */
  #findScrolled(view: View): Place | undefined {
    if (view.lists.size === 0) return undefined;
    return this.all
      .slice(0, MOST_TWINS)
      .find(({ views }) => views.slice(0, MOST_TWINS).some((each) => isScrolled(each, view)));
  }

  #create(view: View, origin: string): Place {
    const siblings = (this.#siblings.get(origin) ?? 0) + 1;
    this.#siblings.set(origin, siblings);
    const isOneOfMany = siblings > MOST_SIBLINGS;
    const mask = this.createMask();
    const form = mask(view);
    const twin = this.all.slice(0, MOST_TWINS).find(({ views }) => areAlike(form, mask(views[0]!)));
    this.all.push(
      new Place(this.all.length, isOneOfMany, twin?.keyboard ?? new Keyboard(isOneOfMany ? [] : sweptKeys)),
    );
    return this.all.at(-1)!;
  }
}
