import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { checkStream, loadContract, parseContract } from 'inkproof/contract';
import { createSandbox } from 'inkproof/process';
import { describe, expect, test } from 'vitest';
import { documentShape } from '../../../src/contract/document/document-shape.js';
import { findContracts } from '../../../src/contract/document/find.js';
import { parseYaml } from '../../../src/json/yaml.js';

const head = 'inkproof: 1\nname: app\nversion: 1.0.0\ndiscriminator: type\n';
const sample = new URL('fixtures/format-1.contract.yaml', import.meta.url);

describe('a mistake gets its file, line and column', () => {
  const schema = (text) => `events:\n  a:\n    schema: ${text}`;
  const order = (text) => `events: { start: , done: }\norder:\n  - ${text}`;
  test.each([
    ['evnts: {}', '5:1: unknown key "evnts" in the contract. Did you mean "events"?'],
    [schema('&s { properties: { x: *s } }'), '7:32: this value holds itself.'],
    ['events: { a: }\nforbid: { patterns: ["x*"] }', '6:22: this pattern matches empty text too.'],
    ['order: []', '1:1: the contract needs "events".'],
    ['events: { a: { stability: freeform } }', '5:16: events.a.stability must be one of stable, free-form'],
    [
      schema('{ requird: [x] }'),
      '7:15: unknown schema keyword "requird" in events.a.schema. Did you mean "required"?',
    ],
    [schema('{ items: { type: strng } }'), '7:24: events.a.schema.items.type must be one of object, array,'],
    [schema('{ type: [string, null] }'), '7:15: events.a.schema.type needs quotes around "null".'],
    [schema('{ required: x }'), '7:15: events.a.schema.required must be a list, but is "x".'],
    [schema('{ pattern: "(" }'), '7:15: Invalid regular expression'],
    [
      schema('{ format: datetime }'),
      '7:15: unknown format "datetime", which would check nothing. Did you mean "date-time"?',
    ],
    [
      schema('{ minimum: "1" }'),
      '7:15: events.a.schema.minimum must be a number, but is "1". Remove the quotes.',
    ],
    [
      schema('{ $ref: "#/$defs/fil" }\n$defs: { file: {} }'),
      '7:15: $ref "#/$defs/fil" names no schema. Did you mean "file"?',
    ],
    [schema('{ $ref: "other.json" }'), '7:15: $ref "other.json" names no schema.'],
    [schema('{ $ref: "#/required", required: [] }'), '7:15: $ref "#/required" names no schema.'],
    [schema('{ allOf: [{ $ref: "#" }] }'), '7:25: $ref "#" leads back to itself without end.'],
    [schema('{ $defs: { x: false } }\n$defs: { x: true }'), `7:24: the contract's $defs has another "x".`],
    ['events: {}\n$defs: { unused: { $ref: "#/$defs/gone" } }', '6:20: $ref "#/$defs/gone" names no schema.'],
    [
      order('{ event: dome, last: true }'),
      '7:7: "dome" names no event of this contract. Did you mean "done"?',
    ],
    [order('{ event: done, after: [start, error/*] }'), '7:35: "error/*" names no event of this contract.'],
    [order('{ event: done }'), '7:5: this rule promises nothing.'],
    [
      order('{ event: done, max: 1, same: id }'),
      '7:28: "same" needs "after" or "followedBy" in the same rule.',
    ],
    [order('{ event: done, every: 30 }'), '7:20: order[0].every must be a duration'],
    [order('{ event: done, min: 2, max: 1 }'), '7:20: "min" is above "max"'],
    ['events: {}\nscenarios: { a: { run: node cli.js } }', '6:19: scenarios.a.run must be a list'],
    [
      'events: {}\nscenarios: { a: { run: [nvm, 20.10] } }',
      '6:30: scenarios.a.run[1] must be text in quotes',
    ],
    ['events: {}\nforbid: { patterns: ["["] }', '6:22: Invalid regular expression'],
    ['events: {}\nvolatile:\n  data.nonce: identifer', '7:3: '],
  ])('%s', (body, message) => {
    expect(() => parseContract(head + body, 'app.yaml')).toThrow(`app.yaml:${message}`);
  });
});

test('a newer format is named before any of its keys', () => {
  expect(() => parseContract('novelty: 1\ninkproof: 2', 'app.yaml')).toThrow(
    'app.yaml:2:1: format 2 is newer than this release reads (format 1). Upgrade inkproof.',
  );
});

test('a quoted format number is not offered as its own correction', () => {
  expect(() => parseContract(`${head.replace('1', '"1"')}events: {}`)).toThrow(
    /inkproof must be 1, but is "1"\. Remove the quotes\.$/,
  );
});

test.each(['', '[]', 'name: other'])('%j is not a contract', (text) => {
  expect(() => parseContract(text, 'app.yaml')).toThrow('this is not a contract');
});

test('a missing file and a misspelled bundled contract say so', () => {
  expect(() => loadContract('nowhere.yaml')).toThrow('nowhere.yaml: no such contract file.');
  expect(() => loadContract('builtin:codx')).toThrow('Did you mean "builtin:codex"?');
});

test('a contract built in code is checked as a file would be', () => {
  const contract = { inkproof: 1, name: 'app', version: '1.0.0', discriminator: ['type'], events: { a: {} } };
  expect(checkStream(contract, '{"type":"a"}').ok).toBe(true);
  expect(() => checkStream({ ...contract, ordre: [] }, '')).toThrow('unknown key "ordre"');
});

test('a contract given by path is as fresh as its file', () => {
  const sandbox = createSandbox({ files: { 'a.yaml': `${head}events: { a: }` } });
  expect(checkStream(sandbox.path('a.yaml'), '{"type":"a"}').ok).toBe(true);
  sandbox.write({ 'a.yaml': `${head}events: { b: }` });
  expect(checkStream(sandbox.path('a.yaml'), '{"type":"a"}').ok).toBe(false);
});

test('a stored contract that uses every key of format 1 opens', () => {
  const contract = loadContract(sample);
  expect(Object.keys(contract.events)).toEqual([
    'run/start',
    'run/end',
    'file/plan',
    'file/write',
    'beat',
    'error',
    'log',
  ]);
  expect(contract.scenarios.plain).toMatchObject({
    run: ['node', 'cli.js', '--port', '8080'],
    env: { DEBUG: 'true' },
  });
});

test('a byte order mark and CRLF change nothing', () => {
  const text = readFileSync(sample, 'utf8');
  expect(parseContract(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(loadContract(sample));
});

describe('the schema for editors', () => {
  const schema = {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    title: 'inkproof contract',
    ...documentShape.schema,
  };

  test('is the one that the loader checks by', async () => {
    await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(
      '../../../contracts/contract.schema.json',
    );
  });

  test('accepts real contracts and rejects a misspelled key', () => {
    const accepts = new Ajv2020().compile(schema);
    const read = (file) => parseYaml(readFileSync(file, 'utf8')).value;
    const files = [sample, ...findContracts('contracts/builtin')];
    expect(files.map((file) => accepts(read(file)))).toEqual([true, true, true, true, true]);
    expect(accepts({ ...read(sample), order: [{ evnt: 'log' }] })).toBe(false);
  });
});

test('a contract keeps its positions in another copy of the library', async () => {
  const other = await import('../../../src/contract/document/load.js');
  const contract = parseContract(`${head}events:\n  done:\n`, 'app.yaml');
  expect(other.parseContract).not.toBe(parseContract);
  expect(other.toContract(contract)).toBe(contract);
  expect(other.locateInContract(contract, ['events', 'done'])).toEqual({
    file: 'app.yaml',
    line: 6,
    column: 3,
  });
  expect(other.locateInContract({ ...contract }, ['events', 'done'])).toEqual({});
});

test('a contract with no discriminator lists exactly one event', () => {
  expect(() => parseContract(`${head.replace('type', '[]')}events: { a: , b: }`, 'app.yaml')).toThrow(
    'app.yaml:4:1: with no discriminator every line is the same event, so list one event, not 2.',
  );
});
