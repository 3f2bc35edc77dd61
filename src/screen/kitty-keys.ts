/** A key with its modifiers. */
export interface Chord {
  /** The character that the key types with no modifier, or the control character of Enter, Escape, Tab or Backspace. */
  character: string;
  /** What it types with Shift, if Shift is down and that is known. */
  shifted: string | undefined;
  /** The sum of the bits in `modifierBits`. */
  modifiers: number;
}

/** xterm and the kitty protocol both send one more than the sum of these. */
export const modifierBits = { shift: 1, alt: 2, ctrl: 4, super: 8 } as const;

/** What an app can ask of the protocol: https://sw.kovidgoyal.net/kitty/keyboard-protocol/#progressive-enhancement */
export const kittyFlags = { disambiguate: 1, events: 2, alternates: 4, allKeys: 8, text: 16 } as const;

/** The protocol's sequence for a press, or `undefined` where these flags leave the key as it is without the protocol. */
export function encodeKittyPress(chord: Chord, flags: number): string | undefined {
  const { character, shifted = character, modifiers } = chord;
  const isText = modifiers <= modifierBits.shift && !isControl(character);
  // Shift and Space types a space, from which the Shift could not be told.
  const isAmbiguous = isText ? modifiers > 0 && shifted === character : modifiers > 0 || character === '\x1b';
  const isReported = isAmbiguous && flags & (kittyFlags.disambiguate | kittyFlags.events);
  if (!(flags & kittyFlags.allKeys || isReported)) return undefined;
  const text = isText && flags & kittyFlags.text ? codePoints(shifted) : '';
  // No one key types several code points. They come from an input method, as text alone.
  if (isComposed(character)) return text ? `\x1b[0;;${text}u` : undefined;
  const fields = [keyField(chord, flags), modifiers > 0 ? modifiers + 1 : '', text];
  return `\x1b[${fields.join(';').replace(/;+$/, '')}u`;
}

/** The protocol's sequence for letting go of the key, or `undefined` if these flags report none. */
export function encodeKittyRelease(chord: Chord, flags: number): string | undefined {
  const { character, modifiers } = chord;
  // These stay as they are, so that a user can still type `reset` after an app has crashed.
  const isSpared = modifiers === 0 && '\r\t\x7f'.includes(character) && !(flags & kittyFlags.allKeys);
  if (!(flags & kittyFlags.events) || isSpared || isComposed(character)) return undefined;
  return `\x1b[${keyField(chord, flags)};${modifiers + 1}:3u`;
}

export function isControl(character: string): boolean {
  return character < ' ' || character === '\x7f';
}

function keyField({ character, shifted = character }: Chord, flags: number): string {
  return codePoints(flags & kittyFlags.alternates && shifted !== character ? character + shifted : character);
}

function codePoints(text: string): string {
  return Array.from(text, (each) => each.codePointAt(0)).join(':');
}

function isComposed(character: string): boolean {
  return !/^.$/su.test(character);
}
