import assert, { strictEqual } from 'node:assert';
import strict from 'node:assert/strict';
import { Text } from 'ink';
import { renderScreen, type Screen } from 'inkproof';
import { createElement } from 'react';
import { expect, test, vi } from 'vitest';

const rows = ['idle'];
const expected = 'done';
const rowWith = (text) => rows.find((row) => row.includes(text));
const isIdle = ({ frame }) => expect(frame).toBe('idle');
const staysIdle = ({ frame }) => assert.equal(frame, 'idle');
const open = () => renderScreen(createElement(Text, null, 'idle'));

test.each<(screen: Screen) => unknown>([
  () => rows.find((row) => row.match(/done\)/)),
  () => rows.find((row) => row === expected),
  () => rows[3]?.includes('expect('),
  () => rows[3]?.match(/done/),
  () => rows[3],
  () => new Map().get('done'),
  () => rowWith('done'),
  async () => await Promise.resolve(rows[3]),
  ({ frame }) => {
    expect(frame).toBe('idle');
    return rows.find((row) => row === 'done');
  },
  function () {
    if (rows.length > 1) return true;
  },
  rowWith.bind(null, 'done'),
  vi.fn(),
])('undefined is no from a callback that looks something up: %s', async (callback) => {
  await expect((await open()).waitFor(callback, { timeout: 20 })).rejects.toThrow('gave up');
});

test.each<(screen: Screen) => unknown>([
  ({ frame }) => expect(frame).toBe('idle'),
  ({ frame }) => expect(Promise.resolve(frame)).resolves.toBe('idle'),
  ({ frame }) => assert(frame),
  ({ frame }) => assert.match(frame, /idle/),
  ({ frame }) => strict.deepEqual([frame], ['idle']),
  ({ frame }) => strictEqual(frame, 'idle'),
  async ({ frame }) => assert.ok(await Promise.resolve(frame)),
  (screen) => isIdle(screen),
  (screen) => staysIdle(screen),
  isIdle.bind(null),
  ({ frame }) => {
    if (frame !== 'idle') throw new Error('return later');
  },
  () => {
    const lengths = rows.map((row) => {
      return row.length;
    });
    assert.deepEqual(lengths, [4]);
  },
  () => rowWith('idle'),
])('a callback that asserts or finds ends the wait: %s', async (callback) => {
  await expect((await open()).waitFor(callback)).resolves.toBeUndefined();
});
