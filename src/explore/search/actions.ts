import type { State } from '../app/state.js';

/** A key's name, `text:` and a text for a field, `clear:` to empty a field, or `wait:` and the pending timers. */
export type Action = string;

export function kindOf(action: Action): 'key' | 'text' | 'clear' | 'wait' {
  return (/^(text|clear|wait):/.exec(action)?.[1] as 'text' | 'clear' | 'wait' | undefined) ?? 'key';
}

/** A letter and a digit that few apps give a meaning. If one of them is typed in, the state has a field. */
export const PROBES: readonly string[] = ['z', '7'];
export const usualKeys: readonly string[] = 'down up enter escape right left tab space backspace'.split(' ');

const characters = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index));
/** Ctrl with H, I, J or M is another key's code. */
export const sweptKeys: readonly string[] = [
  'ctrl+c',
  ...'shift+tab pageup pagedown home end delete insert'.split(' '),
  ...characters.filter((key) => !/[A-Z]/.test(key) && !PROBES.includes(key)),
  ...characters.filter((key) => /[A-Z]/.test(key)),
  ...Array.from('abdefgklnopqrstuvwxyz', (letter) => `ctrl+${letter}`),
  ...Array.from({ length: 12 }, (_, index) => `f${index + 1}`),
];

/** Whether people use this action to work within a screen, and not to leave it. */
export function edits(action: Action): boolean {
  return ['text', 'clear'].includes(kindOf(action)) || /^(up|down|pageup|pagedown)$/.test(action);
}

/** The slot of the text in which a key has put its character, or from which Backspace has taken one. */
export function findEditedSlot(before: State, after: State, key: string): string | undefined {
  const character = key === 'space' ? ' ' : /^(?:ctrl\+|alt\+)?(.)$/.exec(key)?.[1]?.toLowerCase();
  const erases = key === 'backspace' || key === 'delete';
  if (!character && !erases) return undefined;
  for (const [slot, now] of after.slots) {
    const was = before.slots.get(slot) ?? '';
    if (typeof now !== 'string' || typeof was !== 'string' || now === was) continue;
    const [shorter, longer] = erases ? [now, was] : [was, now];
    let at = 0;
    while (at < shorter.length && shorter[at] === longer[at]) at++;
    const isEdit = longer.length === shorter.length + 1 && longer.slice(at + 1) === shorter.slice(at);
    if (isEdit && (erases || longer[at]!.toLowerCase() === character)) return slot;
  }
  return undefined;
}
