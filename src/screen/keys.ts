import { didYouMean } from '../messages/suggest.js';
import { GaveUp } from './driver/lane.js';
import {
  type Chord,
  encodeKittyPress,
  encodeKittyRelease,
  isControl,
  kittyFlags,
  modifierBits,
} from './kitty-keys.js';
import type { Modes } from './terminal/modes.js';

/** One key. Its bytes depend on the modes that the app has set by the time it is sent. */
export interface Key {
  press(modes: Modes): string;
  /** `undefined` unless the app has asked the kitty protocol for releases. */
  release(modes: Modes): string | undefined;
}

/** Reads a key such as `down`, `q` or `ctrl+shift+left`. */
export function readKey(key: string): Key {
  const [, prefix = '', base = ''] = /^((?:(?:ctrl|shift|alt|super)\+)*)([^]+)$/i.exec(key) ?? [];
  const held = prefix.toLowerCase();
  let modifiers = 0;
  for (const [word, bit] of Object.entries(modifierBits)) if (held.includes(word)) modifiers |= bit;
  const name = base.toLowerCase();
  if (letterKeys.has(name) || numberKeys.has(name)) return functionKey(key, name, modifiers);
  const character = byteKeys.get(name) ?? (graphemes(base).length === 1 ? base : undefined);
  if (character === undefined) throw unknownKey(key, prefix, name);
  return characterKey(key, character, modifiers);
}

/** The characters that type `text`, each a key. A line break is Enter. */
export function splitTyping(text: string): string[] {
  return graphemes(text).map((character) => (/^\r?\n$/.test(character) ? '\r' : character));
}

/** Terminals send a pasted line break as they send Enter. */
export function encodePaste(text: string, modes: Modes): string {
  const bytes = text.replace(/\r?\n/g, '\r');
  return modes.bracketedPaste ? `\x1b[200~${bytes}\x1b[201~` : bytes;
}

/** A key that types nothing, such as an arrow. */
function functionKey(key: string, name: string, modifiers: number): Key {
  const spell = (isKitty: boolean, suffix: string): string => {
    // The kitty protocol moves F3, whose letter also ends a report of the cursor's position.
    const number = isKitty && name === 'f3' ? 13 : numberKeys.get(name);
    return number ? `\x1b[${number}${suffix}~` : `\x1b[${suffix && 1}${suffix}${letterKeys.get(name)}`;
  };
  return {
    press(modes) {
      const isKitty = (modes.kittyFlags & ~(kittyFlags.alternates | kittyFlags.text)) !== 0;
      if (!isKitty && modifiers & modifierBits.super) throw modifierLost(key, 'super');
      if (modifiers > 0) return spell(isKitty, `;${modifiers + 1}`);
      const isOldForm =
        !isKitty && letterKeys.has(name) && (modes.applicationCursorKeys || /^f\d/.test(name));
      return isOldForm ? `\x1bO${letterKeys.get(name)}` : spell(isKitty, '');
    },
    release: (modes) =>
      modes.kittyFlags & kittyFlags.events ? spell(true, `;${modifiers + 1}:3`) : undefined,
  };
}

function characterKey(key: string, given: string, modifiers: number): Key {
  const chord = readChord(key, given, modifiers);
  // Any other control character is no key of its own, and is sent as it is.
  const isKey = !isControl(given) || '\r\x1b\t\x7f'.includes(given);
  return {
    press: (modes) =>
      (isKey && modes.kittyFlags ? encodeKittyPress(chord, modes.kittyFlags) : undefined) ??
      encodeWithoutKitty(key, chord),
    release: (modes) => (isKey ? encodeKittyRelease(chord, modes.kittyFlags) : undefined),
  };
}

function readChord(key: string, given: string, held: number): Chord {
  const [lower, upper] = [given.toLowerCase(), given.toUpperCase()];
  const isCapital = given !== lower && lower.length === given.length;
  // `A` is Shift and A, but people write `ctrl+C` for Ctrl and C.
  const modifiers = isCapital && !(held & modifierBits.ctrl) ? held | modifierBits.shift : held;
  const character = isCapital ? lower : given;
  if (!(modifiers & modifierBits.shift)) return { character, shifted: undefined, modifiers };
  if (lower !== upper) return { character, shifted: isCapital ? given : upper, modifiers };
  if (modifiers === modifierBits.shift && given !== ' ' && !isControl(given)) throw dependsOnKeyboard(key);
  return { character, shifted: undefined, modifiers };
}

/** What xterm sends. */
function encodeWithoutKitty(key: string, { character, shifted, modifiers }: Chord): string {
  if (modifiers & modifierBits.super) throw modifierLost(key, 'super');
  let bytes: string | undefined = character;
  if (modifiers & modifierBits.shift) bytes = character === '\t' ? '\x1b[Z' : shifted;
  if (bytes === undefined)
    throw character > ' ' && !isControl(character) ? dependsOnKeyboard(key) : modifierLost(key, 'shift');
  if (modifiers & modifierBits.ctrl) {
    if (shifted) throw modifierLost(key, 'shift');
    bytes = /^[ @[-_a-z]$/.test(bytes)
      ? String.fromCharCode(bytes.charCodeAt(0) & 0x1f)
      : controlCodes[bytes];
    if (bytes === undefined) throw modifierLost(key, 'ctrl');
  }
  return modifiers & modifierBits.alt ? `\x1b${bytes}` : bytes;
}

/** What Ctrl makes of the keys that are not in ASCII's own scheme. */
const controlCodes: Record<string, string> = {
  '2': '\0',
  '3': '\x1b',
  '4': '\x1c',
  '5': '\x1d',
  '6': '\x1e',
  '7': '\x1f',
  '8': '\x7f',
  '/': '\x1f',
  '-': '\x1f',
  '?': '\x7f',
  '\x7f': '\b',
};

const letterKeys = new Map<string, string>(
  Object.entries({
    up: 'A',
    down: 'B',
    right: 'C',
    left: 'D',
    end: 'F',
    home: 'H',
    f1: 'P',
    f2: 'Q',
    f3: 'R',
    f4: 'S',
  }),
);
const numberKeys = new Map<string, number>(
  Object.entries({
    insert: 2,
    delete: 3,
    pageup: 5,
    pagedown: 6,
    f5: 15,
    f6: 17,
    f7: 18,
    f8: 19,
    f9: 20,
    f10: 21,
    f11: 23,
    f12: 24,
  }),
);
const byteKeys = new Map<string, string>(
  Object.entries({ enter: '\r', escape: '\x1b', tab: '\t', space: ' ', backspace: '\x7f' }),
);
const otherNames = new Map<string, string>(Object.entries({ return: 'enter', esc: 'escape', del: 'delete' }));

let segmenter: Intl.Segmenter | undefined;

export function graphemes(text: string): string[] {
  if (/^[ -~]*$/.test(text)) return text.split('');
  segmenter ??= new Intl.Segmenter('en');
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

function modifierLost(key: string, modifier: string): GaveUp {
  return new GaveUp(
    `failed: a terminal has no code for "${key}", and would lose the ${modifier}. ` +
      'Only the kitty keyboard protocol can send it, and the app has not turned that on. ' +
      "From version 6.7, Ink does with kittyKeyboard: { mode: 'enabled' }, which renderScreen takes in its ink option.",
  );
}

function dependsOnKeyboard(key: string): TypeError {
  return new TypeError(`What "${key}" types depends on the keyboard. Press the character itself.`);
}

function unknownKey(key: string, prefix: string, name: string): TypeError {
  const names = [...byteKeys.keys(), ...letterKeys.keys(), ...numberKeys.keys()];
  const meant = otherNames.get(name) ?? name.replace(/arrow/, '');
  return new TypeError(
    `Unknown key ${JSON.stringify(key)}.${didYouMean(
      prefix + meant,
      names.map((each) => prefix + each),
    )}\n\n` +
      'A key is one character or up, down, left, right, enter, escape, tab, space, backspace, delete, insert, ' +
      'home, end, pageup, pagedown or f1…f12, with any of ctrl+, shift+, alt+ and super+ before it. ' +
      'For text, use type(). For bytes, use write().',
  );
}
