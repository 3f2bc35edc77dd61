import { listOf } from '../../json/lists.js';
import { matchesGlob } from '../../ndjson/pattern.js';
import type { Contract, EventNames } from './document.js';

/** In a glob, `*` is any text, and a final `/*` may also be nothing: `error/*` matches `error`. */
export function matchesEvent(pattern: EventNames | undefined, name: string): boolean {
  return listOf(pattern).some(
    (glob) => matchesGlob(glob, name) || matchesGlob(glob.replace(/\/\*+$/, ''), name),
  );
}

/** Whether a stream may hold events that the contract does not list. */
export function allowsUnlisted({ unknownEvents = 'error' }: Contract): boolean {
  return unknownEvents !== 'error';
}
