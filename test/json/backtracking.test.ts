import { RegExpParser } from '@eslint-community/regexpp';
import fc from 'fast-check';
import { checkStream } from 'inkproof/contract';
import { redactNdjsonStream } from 'inkproof/ndjson';
import { expect, test } from 'vitest';
import { boundedRegExp } from '../../src/json/backtracking/bounded.js';
import { compileProgram } from '../../src/json/backtracking/program.js';
import { rehearse } from '../../src/json/backtracking/rehearse.js';
import { contractOf, ndjson } from '../contract/streams.js';

const run = `${'a'.repeat(45)}!`;

test.each([
  ['^(a+)+$', run],
  ['(a*)*b', run],
  ['^(a|a)*$', run],
  ['^(?=(a+)+$)', run],
  ['^(a{1,30}){1,30}$', run],
  [String.raw`^(a+)+\1$`, run],
  [String.raw`^(\w+\s?)*$`, `${'word '.repeat(2000)}!`],
  ['.*.*.*.*x', 'a'.repeat(5000)],
])('/%s/ is refused on a text that it would never finish', (source, text) => {
  expect(() => boundedRegExp(source, 'u').test(text)).toThrow(
    `the regular expression /${source}/ backtracks without end on a text of ${text.length} characters.`,
  );
});

test('the same pattern still judges the texts that it can finish', () => {
  const texts = ['a'.repeat(10_000), 'aaaaaaaaaa!', `!${run}`];
  expect(texts.map((text) => boundedRegExp('^(a+)+$', 'u').test(text))).toEqual([true, false, false]);
});

test('a pattern that is slow only because it starts again at each place gets its answer', () => {
  const long = 'a'.repeat(100_000);
  expect(boundedRegExp('.*secret', 'u').test(long)).toBe(false);
  expect(boundedRegExp('(?=.*x)b', 'u').test(`${long}x`)).toBe(false);
  expect(boundedRegExp('a+@', 'u').exec(`${long} a@`).index).toBe(100_001);
  const matches = `${long} a@ ${long} aa@`.matchAll(boundedRegExp('(a+)@', 'dg'));
  expect([...matches].map(({ indices }) => indices[1])).toEqual([
    [100_001, 100_002],
    [200_005, 200_007],
  ]);
});

test.each([
  [{ envelope: { properties: { x: { pattern: '^(a+)+$' } } } }, 'the regular expression /^(a+)+$/'],
  [{ envelope: { patternProperties: { '^(a+)+$': false } } }, 'the regular expression /^(a+)+$/'],
  [{ forbid: { patterns: ['key', '(a+)+b'] } }, 'forbid.patterns[1]'],
])('a check by %j names the pattern', (body, name) => {
  const stream = ndjson({ type: 'a', x: run, [run]: 1 });
  expect(() => checkStream(contractOf({ ...body, events: { a: {} } }), stream)).toThrow(
    `line 1: ${name} backtracks without end`,
  );
});

test('a redaction rule names it too', () => {
  expect(() => redactNdjsonStream(ndjson({ x: run }), { rules: { x: '/(a+)+b/' } })).toThrow(
    '/(a+)+b/ backtracks without end',
  );
});

test('a rehearsal finds a match just where the engine does', () => {
  const repeat = fc.constantFrom('', '', '*', '+', '?', '*?', '{2}', '{0,2}');
  const { choice } = fc.letrec((tie) => ({
    element: fc.oneof(
      { maxDepth: 2 },
      fc.tuple(fc.constantFrom('a', 'B', '.', '[^a]', '😀'), repeat).map((parts) => parts.join('')),
      fc.constantFrom('^', '$', String.raw`\b`),
      fc.tuple(tie('choice'), repeat).map(([inner, count]) => `(${inner as string})${count}`),
      fc
        .tuple(fc.constantFrom('=', '!', '<=', '<!'), tie('choice'))
        .map(([kind, inner]) => `(?${kind}${inner as string})`),
    ),
    choice: fc
      .array(fc.array(tie('element'), { maxLength: 3 }), { minLength: 1, maxLength: 2 })
      .map((alternatives) => alternatives.map((elements) => elements.join('')).join('|')),
  }));
  const text = fc.string({ unit: fc.constantFrom('a', 'a', 'b', 'c', '\n', '😀'), maxLength: 10 });
  const property = fc.property(choice, fc.constantFrom('', 'u', 'iu', 'm'), text, (inner, flags, sample) => {
    const source = `(?:${inner})c`;
    const pattern = new RegExpParser().parsePattern(source, 0, source.length, {
      unicode: flags.includes('u'),
    });
    expect(rehearse(compileProgram(pattern, flags), sample, 0)).toBe(
      new RegExp(source, flags).exec(sample)?.index,
    );
  });
  fc.assert(property, { seed: 7, numRuns: 1000 });
});
