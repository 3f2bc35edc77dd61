import { expect, test } from 'vitest';
import { formatPath, parseSelector, pathReader, valueAt } from '../../src/json/selector.js';

test.each(['a.b', 'a[0].b', 'a[*][*]', '*.b', '**.b', '@timestamp', 'a["b.c"]["\\"*"]', '[""]'])(
  '%s survives parsing and printing',
  (selector) => {
    expect(formatPath(parseSelector(selector))).toBe(selector);
  },
);

test.each(['', 'a.', '.a', 'a[', 'a[b]', 'a*', 'a[0]b'])('%j is no selector', (selector) => {
  expect(() => parseSelector(selector)).toThrow('is not a selector');
});

test('a path reads own fields only, nested or flat', () => {
  const value = { a: [{ b: null }], 'log.level': 'info' };
  expect(['a[0].b', 'log.level', 'a.b.c', 'constructor'].map((path) => valueAt(value, path))).toEqual([
    null,
    'info',
    undefined,
    undefined,
  ]);
});

test('a path to read has no wildcard', () => {
  expect(() => pathReader('a[*]')).toThrow('cannot hold a wildcard');
});
