import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseYaml } from '../../src/json/yaml.js';

test('a path is located at its key, or at its nearest parent', () => {
  const document = parseYaml('a:\n  b:\n    - x\n    - { c: 1 }\n', 'f.yaml');
  expect(document.locate(['a', 'b', 1, 'c'])).toEqual({ file: 'f.yaml', line: 4, column: 9 });
  expect(document.locate(['a', 'b', 7])).toEqual({ file: 'f.yaml', line: 2, column: 3 });
});

test('a BOM and CRLF change nothing', () => {
  expect(parseYaml('\uFEFFa: |\r\n  x\r\n  y\r\nb: 2').value).toEqual({ a: 'x\ny\n', b: 2 });
});

test('a repeated key is an error with its position', () => {
  expect(() => parseYaml('a: 1\na: 2\n', 'f.yaml')).toThrow('f.yaml:2:1: Map keys must be unique');
});

test('a second document and runaway nesting are named', () => {
  expect(() => parseYaml('a: 1\n---\nb: 2\n', 'f.yaml')).toThrow('f.yaml:2:1: a second document starts here');
  expect(() => parseYaml('['.repeat(20_000) + ']'.repeat(20_000), 'f.yaml')).toThrow('nested too deeply');
});

test('an anchor may be used hundreds of times, also in a merge', () => {
  const uses = Array.from({ length: 400 }, (_, index) => `a${index}: *base\nb${index}: { <<: *base }\n`);
  const { value } = parseYaml(`base: &base { required: [type] }\n${uses.join('')}`);
  expect([value.a399, value.b399]).toEqual([{ required: ['type'] }, { required: ['type'] }]);
});

test.each(['[USES]', '{ <<: [USES] }'])('aliases that multiply, as in %s, are refused', (form) => {
  const level = (index) =>
    `l${index + 1}: &l${index + 1} ${form.replace('USES', `*l${index}, `.repeat(10))}\n`;
  const text = `l0: &l0 { a: 1 }\n${Array.from({ length: 30 }, (_, index) => level(index)).join('')}`;
  expect(() => parseYaml(text, 'f.yaml')).toThrow(
    /^f\.yaml:7:\d+: the aliases up to here repeat over 500,000 values/,
  );
});

test.each(['\uFEFFa: 1\n', 'a: 1\n'])('UTF-16 is named as the cause in %j', (text) => {
  for (const bytes of [Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le').swap16()])
    expect(() => parseYaml(bytes.toString(), 'f.yaml')).toThrow('f.yaml: this file is UTF-16');
});

test('a file means the same whichever parser reads it', () => {
  const words = `a 1 01 1.0 0x1F 0o7 0b1 1_0 -0 +.5 1e3 1e999 .inf True no null ~ 2020-01-01 __proto__ "a" 'b' | >+ |2 # - {} []`;
  const joints = [': ', ': ', '\n', '\n  ', '\n- ', ', ', '[', ']', '{', '}', ' ', '\r\n'];
  const piece = fc.tuple(fc.constantFrom('', ...words.split(' ')), fc.constantFrom(...joints));
  const outcome = (read) => {
    try {
      return read();
    } catch {
      return 'refused';
    }
  };
  const property = fc.property(fc.array(piece, { maxLength: 4 }), (pieces) => {
    const text = `k: ${pieces.flat().join('')}`;
    expect(outcome(() => parseYaml(text).value)).toEqual(outcome(() => parse(text, { logLevel: 'error' })));
  });
  fc.assert(property, { seed: 7, numRuns: 3000 });
});
