import { expect, test } from 'vitest';
import { compareMaps, notesOf, readMap } from '../../../src/report/map/comparison.js';
import { mapChange } from '../../../src/report/page/map.js';
import { outline, screen } from './outlines.js';

const changes = (stored, actual) =>
  compareMaps(stored, actual).map((each) => [
    each.name,
    each.status,
    ...notesOf(each, each.routes).map(({ text }) => text),
  ]);

test('screens are paired by name, and routes by where they lead', () => {
  const stored = [
    screen('Menu', { Help: '?', Old: 'o', '(exit)': 'q' }),
    screen('Help'),
    screen('Old', { Menu: 'escape' }),
  ];
  const actual = [
    screen('Menu', { About: 'a', Help: '?, h', '(exit)': 'q' }),
    screen('About'),
    screen('Help'),
  ];
  expect(changes(stored, actual)).toEqual([
    ['Menu', 'changed', '+ a → About', '− ? → Help', '+ ?, h → Help', 'q → (exit)', '− o → Old'],
    ['About', 'added'],
    ['Help', undefined],
    ['Old', 'removed', '− escape → Menu'],
  ]);
});

test('another start, and a second finding in the same words, are changes', () => {
  const crashing = (count) => screen('C', {}, { findings: Array(count).fill('crash: no') });
  expect(changes([screen('A'), screen('B'), crashing(1)], [screen('B'), screen('A'), crashing(2)])).toEqual([
    ['B', 'changed'],
    ['A', undefined],
    ['C', 'changed', '! crash: no', '+ ! crash: no'],
  ]);
});

const sound = outline(screen('A', { B: 'enter' }), screen('B'), screen('C'));

test('an outline is read as an editor saves it', () => {
  expect(readMap(`${sound}\n`.replaceAll('\n', '\r\n'))?.map(({ frame }) => frame)).toEqual([
    'A text',
    'B text',
    'C text',
  ]);
});

test.for([
  ['a row of a merge beside a change', sound.replace('│ B text', '<<<<<<< ours\n│ B old')],
  ['a screen twice', sound.replace('━━ C', '━━ B')],
  ['a route twice', sound.replace('  enter → B', '  x → B\n  enter → B')],
  ['another order and no more', outline(screen('A', { B: 'enter' }), screen('C'), screen('B'))],
  ['a later format', sound.replace('format 1', 'format 2')],
])('a stored outline with %s is left to the comparison of rows', ([, stored]) => {
  expect(mapChange(stored, sound)).toBeUndefined();
});
