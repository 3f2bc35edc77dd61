import { expect, test } from 'vitest';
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
