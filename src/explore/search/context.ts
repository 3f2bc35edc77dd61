import type { Checks } from '../app/checks.js';
import type { Problem } from '../app/problems.js';
import type { Size, Subject } from '../app/session.js';
import type { Move, Path } from '../app/steps.js';
import type { Views } from '../app/views.js';
import type { Node } from './graph.js';
import type { Place, Places } from './places.js';

/** What the searches of all sizes share. */
export interface Context {
  subject: Subject;
  views: Views;
  places: Places;
  /** The user's own keys and texts. */
  keys: readonly string[];
  texts: readonly string[];
  random: () => number;
  createChecks(): Checks;
  /** Whether the search that is running has to stop. */
  isOver: () => boolean;
  notice(sighting: Sighting): void;
}

/** Where a search met a problem: after `moves` from a node, or else from the start. */
export interface Sighting {
  problem: Problem;
  size: Size;
  /** The place that showed it, or on which the step that caused it was taken. */
  place: Place | undefined;
  timers: string;
  from: Node | undefined;
  moves: readonly Move[];
  trail: Path | undefined;
}
