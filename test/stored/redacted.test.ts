import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { stableForm } from '../ndjson/redacted.js';

const read = (name) => readFileSync(new URL(`fixtures/${name}.ndjson`, import.meta.url), 'utf8');
const rules = {
  paths: 'sort',
  about: { regex: 'log-(.+?),', as: 'string' },
  big: 'id',
  $unordered: { all: { where: { type: '*' } } },
};

test.each([
  ['defaults', {}],
  ['rules', rules],
])('a redacted stream has the bytes that 0.1.0 wrote with the %s', (name, rules) => {
  expect(stableForm(read('stream'), { installDir: '/srv/shop', rules })).toBe(read(`v1/redacted/${name}`));
});
