import { didYouMean } from '../messages/suggest.js';

/** The modes, set by the app, that change what a terminal sends. */
export interface InputModes {
  applicationCursorKeys: boolean;
  bracketedPaste: boolean;
}

/** The bytes that xterm sends for a key such as `down`, `q` or `ctrl+shift+left`. */
export function encodeKey(key: string, modes: InputModes): string {
  const [, prefix = '', base = ''] = /^((?:(?:ctrl|shift|alt)\+)*)([^]+)$/i.exec(key) ?? [];
  const [shift, alt, ctrl] = ['shift', 'alt', 'ctrl'].map((name) => prefix.toLowerCase().includes(name));
  const name = base.toLowerCase();
  const modifier = 1 + (shift ? 1 : 0) + (alt ? 2 : 0) + (ctrl ? 4 : 0);

  const letter = letterKeys.get(name);
  if (letter) {
    if (modifier > 1) return `\x1b[1;${modifier}${letter}`;
    return `\x1b${modes.applicationCursorKeys || /^f\d/.test(name) ? 'O' : '['}${letter}`;
  }
  const number = numberKeys.get(name);
  if (number) return `\x1b[${number}${modifier > 1 ? `;${modifier}` : ''}~`;

  let bytes = byteKeys.get(name) ?? (graphemes(base).length === 1 ? base : undefined);
  if (bytes === undefined) throw unknownKey(key, prefix, name);
  if (shift) bytes = name === 'tab' ? '\x1b[Z' : shifted(bytes, key);
  if (ctrl) bytes = controlled(bytes, key);
  return alt ? `\x1b${bytes}` : bytes;
}

/** The key presses that type `text`. A line break is Enter. */
export function encodeTyping(text: string): string[] {
  return graphemes(text).map((character) => (/^\r?\n$/.test(character) ? '\r' : character));
}

export function encodePaste(text: string, modes: InputModes): string {
  return modes.bracketedPaste ? `\x1b[200~${text}\x1b[201~` : text;
}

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

function shifted(bytes: string, key: string): string {
  if (bytes.toUpperCase() !== bytes.toLowerCase()) return bytes.toUpperCase();
  if (bytes <= ' ' || bytes === '\x7f') return bytes;
  throw new TypeError(`What "${key}" types depends on the keyboard. Press the character itself.`);
}

function controlled(bytes: string, key: string): string {
  if (bytes === '\x7f') return '\b';
  if (bytes === '/') return '\x1f';
  if (/^[ @-_a-z]$/.test(bytes)) return String.fromCharCode(bytes.charCodeAt(0) & 0x1f);
  if (/^[\r\t\x1b]$/.test(bytes)) return bytes;
  throw new TypeError(`A terminal has no code for "${key}".`);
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
      'home, end, pageup, pagedown or f1…f12, with any of ctrl+, shift+ and alt+ before it. For text, use type().',
  );
}
