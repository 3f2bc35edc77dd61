import { expect, test } from 'vitest';
import { readKey } from '../../src/screen/keys.js';
import { initialModes } from '../../src/screen/terminal/modes.js';

test.each(
  Object.entries({
    up: '\x1b[A',
    'ctrl+shift+left': '\x1b[1;6D',
    f1: '\x1bOP',
    f12: '\x1b[24~',
    'alt+delete': '\x1b[3;3~',
    backspace: '\x7f',
    'ctrl+backspace': '\b',
    'ctrl+space': '\0',
    'alt+enter': '\x1b\r',
    'alt+shift+b': '\x1bB',
    'alt+O': '\x1bO',
    'ctrl+C': '\x03',
    'ctrl+]': '\x1d',
    'ctrl+2': '\0',
    'ctrl+3': '\x1b',
    'ctrl+6': '\x1e',
    'ctrl+8': '\x7f',
    'shift+tab': '\x1b[Z',
    A: 'A',
    İ: 'İ',
  }),
)('%s', (key, bytes) => {
  expect(readKey(key).press(initialModes)).toBe(bytes);
});

test('arrows follow the application cursor mode', () => {
  expect(readKey('up').press({ ...initialModes, applicationCursorKeys: true })).toBe('\x1bOA');
});

test.each([
  ['ctrl+1', 'would lose the ctrl'],
  ['ctrl+enter', 'would lose the ctrl'],
  ['ctrl+tab', 'would lose the ctrl'],
  ['ctrl+shift+tab', 'would lose the ctrl'],
  ['ctrl+shift+a', 'would lose the shift'],
  ['shift+enter', 'would lose the shift'],
  ['shift+space', 'would lose the shift'],
  ['shift+backspace', 'would lose the shift'],
  ['super+up', 'would lose the super'],
  ['shift+1', 'depends on the keyboard'],
  ['esc', 'Did you mean "escape"?'],
  ['', 'Unknown key'],
  ['constructor', 'Unknown key'],
])('"%s" is refused', (key, message) => {
  expect(() => readKey(key).press(initialModes)).toThrow(message);
});

test.each([
  [1, 'a', 'a'],
  [1, 'A', 'A'],
  [1, 'enter', '\r'],
  [1, 'escape', '\x1b[27u'],
  [1, 'shift+tab', '\x1b[9;2u'],
  [1, 'shift+space', '\x1b[32;2u'],
  [1, 'ctrl+c', '\x1b[99;5u'],
  [1, 'ctrl+shift+a', '\x1b[97;6u'],
  [1, 'ctrl+1', '\x1b[49;5u'],
  [1, 'super+k', '\x1b[107;9u'],
  [1, 'f1', '\x1b[P'],
  [1, 'shift+f3', '\x1b[13;2~'],
  [3, 'up', '\x1b[A\x1b[1;1:3A'],
  [3, 'tab', '\t'],
  [5, 'alt+A', '\x1b[97:65;4u'],
  [8, 'enter', '\x1b[13u'],
  [8, 'A', '\x1b[97;2u'],
  [10, 'enter', '\x1b[13u\x1b[13;1:3u'],
  [24, 'a', '\x1b[97;;97u'],
  [24, 'A', '\x1b[97;2;65u'],
  [24, 'e\u0301', '\x1b[0;;101:769u'],
])('with the kitty flags %i, %s is pressed and released as %j', (kittyFlags, name, bytes) => {
  const [key, modes] = [readKey(name), { ...initialModes, kittyFlags }];
  expect(key.press(modes) + (key.release(modes) ?? '')).toBe(bytes);
});
