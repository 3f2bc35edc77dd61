import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkStream, inferContract, loadContract } from 'inkproof/contract';
import { expect, test } from 'vitest';
import { generateDocs } from '../../../src/contract/generate/docs.js';
import { generateTypes } from '../../../src/contract/generate/types.js';
import { createFolder, root } from '../../project.js';
import { contractOf, ndjson } from '../streams.js';

const stored = (file) => join(root, 'test/stored/fixtures/v1/contract', file);
const inferred = (stream) => [inferContract(stream), stream];
const fromStore = (name) => [
  loadContract(stored(`${name}.contract.yaml`)),
  readFileSync(stored(`${name}.ndjson`), 'utf8'),
];

const subjects = {
  rpc: inferred(
    ndjson(
      { jsonrpc: '2.0', id: 1, result: { tools: 2 } },
      { jsonrpc: '2.0', id: 2, error: { code: -1 } },
      { jsonrpc: '2.0', method: 'notifications/progress', params: { done: 1 } },
    ),
  ),
  arrays: inferred(ndjson(['start', { total: 1 }], ['pass', { title: 'adds' }])),
  origins: inferred(fromStore('two-origins')[1]),
  storedOrigins: fromStore('two-origins'),
  storedSlashes: fromStore('slashes'),
  globs: [
    contractOf({
      discriminator: ['type', 'subtype'],
      events: {
        'error/*': {
          description: 'Any failure.',
          schema: { required: ['hint'], properties: { hint: { type: 'string' } } },
        },
        'error/disk': {},
        start: {},
        slow: { match: { 'timing.label': ['slow*', 'stuck'] } },
      },
      order: [
        {
          event: 'slow',
          max: 1,
          between: { from: 'start', to: 'error/*' },
          unless: { event: 'start', where: { debug: true } },
        },
      ],
    }),
    ndjson('start', { timing: { label: 'slower' } }, { type: 'error', subtype: 'disk', hint: 'Free some.' }),
  ],
};

const consumer = `
import type { AppEvent as Rpc } from './rpc.js';
import type { AppEvent as Row } from './arrays.js';
import type { AppEvent as Cargo } from './origins.js';
import type { AppEventMap, AppEventName } from './globs.js';
export const code = (event: Rpc): number => ('result' in event && event.result ? event.result.tools : 0);
export const done = (event: Rpc): number => (event.method ? event.params.done : event.error ? event.error.code : event.result.tools);
export const title = (row: Row): string | number => (row[0] === 'pass' ? row[1].title : row[1].total);
export const built = (event: Cargo): boolean => event.reason === 'build-finished' && event.success;
export const hint = (event: AppEventMap['error/disk']): string => event.hint;
// @ts-expect-error A glob is no event.
export const glob: AppEventName = 'error/*';
// @ts-expect-error This name comes from another field.
export const moved: Cargo = { type: 'build-finished', success: true };
`;

test('types accept the stream that they describe, and narrow by what names an event', () => {
  const modules = Object.entries(subjects).map(([name, [contract, stream]]) => [
    `${name}.ts`,
    `${generateTypes(contract)}export const all: AppEvent[] = [${stream.replaceAll('\n', ',\n')}];`,
  ]);
  const compilerOptions = { strict: true, noEmit: true, types: [], lib: ['es2023'] };
  const { folder } = createFolder({
    ...Object.fromEntries(modules),
    'consumer.ts': consumer,
    'tsconfig.json': JSON.stringify({ compilerOptions }),
  });
  const { status, stdout } = spawnSync(join(root, 'node_modules/.bin/tsc'), ['-p', folder], {
    encoding: 'utf8',
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});

test.each(Object.keys(subjects))("the examples in the reference of %s are its events' lines", (name) => {
  const [contract] = subjects[name];
  const examples = [...generateDocs(contract).matchAll(/```json\n(.*)/g)].map(([, line]) => line);
  const { findings, eventNames } = checkStream({ ...contract, order: [] }, examples.join('\n'));
  expect(findings).toEqual([]);
  expect(eventNames).toEqual(Object.keys(contract.events).filter((key) => key !== 'error/*'));
});

test('the reference spells out patterns, globs and conditions', () => {
  const reference = generateDocs(subjects.globs[0]);
  expect(reference).toContain('Any line with `timing.label` like `"slow*"` or `"stuck"`.');
  expect(reference).toContain('### `error/*`\n\nAny failure.\n\nThis holds for `error/disk`.');
  expect(reference).toContain(
    '- From each `start` to the next `error/*`, `slow` occurs at most once, unless `start` with `debug` `true` occurs.',
  );
  expect(generateDocs(subjects.arrays[0])).toContain('each line is one JSON array, an event.');
});
