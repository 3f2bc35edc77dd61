import { expect, test } from 'vitest';
import { formOfDuration, formOfTime, instantOf, millisecondsOf } from '../../src/ndjson/forms.js';

test.each([
  [1772359200, 'epoch-s'],
  [1772359200000, 'epoch-ms'],
  ['1772359200000000', 'epoch-us-text'],
  ['2026-03-01T10:00:00Z', 'iso'],
  ['2026-03-01T05:00:00.000-05:00', 'iso'],
  ['2026-03-01T10:00:00', 'iso-local'],
  ['2026-03-01 10:00:00', 'spaced-local'],
  ['2026-03-01 11:00:00 +0100 CET', 'spaced'],
  ['20260301T100000Z', 'file'],
  ['2026-03-01T10-00-00-000Z', 'file'],
  ['Sun, 01 Mar 2026 10:00:00 GMT', 'http'],
  ['Sun Mar 1 12:00:00 2026 +0200', 'ctime'],
  ['Sun Mar 01 2026 11:00:00 GMT+0100 (Central European Standard Time)', 'js'],
  ['01/Mar/2026:10:00:00 +0000', 'access-log'],
  ['March 1, 2026 at 10:00 AM', 'long'],
])('%s has the form %s', (value, form) => {
  expect([formOfTime(value), instantOf(value)]).toEqual([form, 1772359200000]);
});

test.each([
  ['10:00:00 AM', 'clock'],
  ['Mar  1 10:00:00', 'syslog'],
  ['3/1/2026, 10:00:00 AM', 'locale'],
  [12, undefined],
  ['soon', undefined],
])('%s does not tell its day', (value, form) => {
  expect([formOfTime(value), instantOf(value)]).toEqual([form, undefined]);
});

test.each([
  [12, 'number', undefined],
  ['1.5e-7', 'number-text', undefined],
  ['9ms', 'text', 9],
  ['1m 1.5s', 'text', 61_500],
  ['2 minutes', 'text', 120_000],
  ['PT1M2S', 'iso', 62_000],
  ['1:02.5', 'clock', 62_500],
  [-1, undefined, undefined],
])('the duration %s has the form %s', (value, form, length) => {
  expect([formOfDuration(value), millisecondsOf(String(value))]).toEqual([form, length]);
});
