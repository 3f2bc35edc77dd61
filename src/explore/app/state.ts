import { createHash } from 'node:crypto';
import { Stream } from 'node:stream';
import { isValidElement } from 'react';
import type { Tree } from '../../ink/internals/react-tree.js';
import type { Clock } from '../../ink/scope/clock.js';

export type Atom = string | number | boolean | bigint | null | undefined;

/** All that can be read of a running app. Two states with the same `id` are taken to behave alike. */
export interface State {
  id: string;
  /** Each value that the app holds or shows, under a name for its place. */
  slots: Map<string, Atom>;
  tree: Tree;
  /** The delays of the pending timers, or nothing if there are none. */
  timers: string;
}

/** A slot with this in its name tells states apart, and never makes one interesting: a log has a new one for each line. */
export const MINOR = '+';
/** This comes before the position of a list's item in the name of a slot. */
export const ITEM = '#';
const [MOST_MAJOR_ITEMS, MOST_MAJOR_FIELDS] = [12, 40];
const [MOST_SLOTS, MOST_DEPTH] = [3000, 6];

/** `unstable` names the slots to leave out, because they differ between two runs of the same steps or only count laps. */
export function readState(tree: Tree, clock: Clock, store: unknown, unstable: ReadonlySet<string>): State {
  const slots = new Map<string, Atom>();
  const seen = new Set<object>();
  const put = (slot: string, value: Atom): void =>
    void (unstable.has(slot) || slots.set(slot, tree.ids.get(value) ?? value));

  function add(slot: string, value: unknown, depth: number): void {
    if (slots.size > MOST_SLOTS || typeof value === 'symbol') return;
    if (Object(value) !== value) return put(slot, value as Atom);
    const object = value as { getState?: () => unknown };
    if (depth > MOST_DEPTH || seen.has(object) || isMachinery(object)) return;
    seen.add(object);
    if (typeof object.getState === 'function' && 'subscribe' in object)
      return add(slot, object.getState(), depth + 1);
    if (typeof object === 'function') return put(slot, (object as () => void).name);
    if (object instanceof Date) return put(slot, object.getTime());
    if (object instanceof Error) return put(slot, object.message);
    const isList = Array.isArray(object) || object instanceof Set || object instanceof Map;
    const keys = isList ? [] : Object.keys(object).filter((key) => key !== '_events');
    // Members go by position and not by name, since a name may be a random ID.
    const members = isList
      ? [...(object as unknown[])]
      : keys.map((key) => Reflect.get(object, key) as unknown);
    put(slot, isList ? members.length : keys.join());
    const most = isList ? MOST_MAJOR_ITEMS : MOST_MAJOR_FIELDS;
    members.forEach((member, index) =>
      add(`${slot}${index >= most ? MINOR : isList ? ITEM : '.'}${index}`, member, depth + 1),
    );
  }

  for (const { name, path, held } of tree.components) {
    held.forEach((value, index) => {
      if (typeof value !== 'number' || !unstable.has(`${name}:${index}`)) add(`${path}:${index}`, value, 0);
    });
  }
  add('store', store, 0);
  tree.lines.forEach(({ text }, index) => slots.set(`line${MINOR}${index}`, text));
  const timers = [...new Set(clock.timers.map(({ delay, repeats }) => `${repeats ? '~' : ''}${delay}`))]
    .sort()
    .join();
  slots.set('timers', timers);
  put(`timers${MINOR}`, clock.timers.map(({ due }) => due - clock.elapsed).join());

  let text = tree.components.map(({ name }) => name).join();
  for (const value of slots.values()) text += typeof value === 'string' ? `\0"${value}` : `\0${value}`;
  return { id: createHash('md5').update(text).digest('base64url'), slots, tree, timers };
}

export function changedSlots(before: State, after: State): string[] {
  const names = new Set([...before.slots.keys(), ...after.slots.keys()]);
  return [...names].filter((slot) => !Object.is(before.slots.get(slot), after.slots.get(slot)));
}

/** The hooks whose numbers differ between two states, each named for its component, wherever that is mounted. */
export function changedCounters(before: State, after: State): string[] {
  const changed = new Set(changedSlots(before, after));
  return after.tree.components.flatMap(({ name, path, held }) =>
    held.flatMap((value, index) =>
      typeof value === 'number' && changed.has(`${path}:${index}`) ? `${name}:${index}` : [],
    ),
  );
}

/** What an app may hold and is no part of its state: elements, Ink's nodes, streams, bytes and timers. */
function isMachinery(value: object): boolean {
  const isOpaque = value instanceof Stream || ArrayBuffer.isView(value) || isValidElement(value);
  return isOpaque || 'yogaNode' in value || 'hasRef' in value || '_reactInternals' in value;
}
