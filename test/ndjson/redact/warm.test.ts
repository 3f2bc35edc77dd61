import { expect, test } from 'vitest';
import { createFolder } from '../../project.js';
import { A, B, redactAll, redactText, TOKEN } from '../redacted.js';

// What one call learns speeds up the next, and must not change its result.
const many = (event) => Array.from({ length: 300 }, () => event);

test('IDs are numbered afresh in each stream', () => {
  redactAll(many({ id: A, other: B }));
  expect(redactAll([{ id: B, other: B }])).toEqual([{ id: '<UUID_1>', other: '<UUID_1>' }]);
});

test.each([
  [{ '/srv/out/a': 1 }, [], { paths: { OUT: '/srv/out' } }, { '<OUT>/a': 1 }],
  [{ 20260301: 1 }, [{ runId: '20260301' }], {}, { '<ID_1>': 1 }],
  [{ file: '/srv/out/a' }, [], { paths: { OUT: '/srv/out' } }, { file: '<OUT>/a' }],
  [{ size: 1 }, [], { rules: { size: 'number' } }, { size: '<NUMBER>' }],
])('%j, which one stream left alone, is redacted in the next', (event, before, options, expected) => {
  expect(redactAll(many(event)).at(-1)).toEqual(event);
  expect(redactAll([...before, event], options).at(-1)).toEqual(expected);
});

test('a secret, a zero time and the nil UUID are noticed in a layout that is known', () => {
  const event = { at: '2026-03-01T10:00:00Z', id: A, text: 'fine' };
  const odd = [
    { text: TOKEN },
    { text: 'password=hunter2x' },
    { text: 'hunter2x' },
    { at: '1970-01-01T00:00:00Z' },
    { id: A.replace(/\w/g, '0') },
  ];
  const redacted = redactAll([...many(event), ...odd.map((change) => ({ ...event, ...change }))]).slice(300);
  expect(redacted).toMatchObject([
    { text: '<SECRET>' },
    { text: 'password=<SECRET>' },
    { text: '<SECRET>' },
    odd[3],
    odd[4],
  ]);
});

test('a link that is made between two calls is followed', () => {
  const { link, path } = createFolder({ 'real/a': '' });
  const options = { paths: { DIR: path('link') } };
  expect(redactText(path('real/a'), options)).not.toBe('<DIR>/a');
  link('link', path('real'));
  expect(redactText(path('real/a'), options)).toBe('<DIR>/a');
});
