import { expect, test } from 'vitest';
import { applyPatch } from '../../src/json/patch.js';

test('a dotted path replaces one leaf and leaves the original alone', () => {
  const original = { pr: { number: 1, labels: [{ name: 'a' }] }, action: 'opened' };
  expect(applyPatch(original, { 'pr.number': 42, 'pr.labels.0.name': 'b' }, 'the event')).toEqual({
    pr: { number: 42, labels: [{ name: 'b' }] },
    action: 'opened',
  });
  expect(original).toEqual({ pr: { number: 1, labels: [{ name: 'a' }] }, action: 'opened' });
});

test('a key that holds a dot is set as it is', () => {
  expect(applyPatch({ 'a.b': 1 }, { 'a.b': 2 }, 'the state')).toEqual({ 'a.b': 2 });
});

test.each([
  ['pr.numbr', 'Cannot set "pr.numbr" in the event: pr has no "numbr". Did you mean "number"?'],
  ['pr.number.x', 'Cannot set "pr.number.x" in the event: pr.number has no "x".'],
  ['__proto__.x', 'Cannot set "__proto__.x" in the event: it has no "__proto__".'],
])('%s does not exist', (path, message) => {
  expect(() => applyPatch({ pr: { number: 1 } }, { [path]: 2 }, 'the event')).toThrow(message);
});
