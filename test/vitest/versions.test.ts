import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { updateModeOf } from '../../src/host/runners/vitest.js';
import { createProject, root, runNode } from '../project.js';

/** A project with its own copy of inkproof, and a vitest that has only what version 1.6 exports. */
function withOldVitest() {
  const project = createProject({
    'package.json': '{ "devDependencies": { "vitest": "1.6" } }',
    'pnpm-lock.yaml': '',
    'node_modules/vitest/package.json': JSON.stringify({
      version: '1.6.1',
      type: 'module',
      exports: { '.': './index.js', './suite': './index.js', './package.json': './package.json' },
    }),
    'node_modules/vitest/index.js':
      'export const expect = { extend() {} }; export let beforeAll, describe, it;',
  });
  for (const name of ['dist', 'package.json'])
    cpSync(join(root, name), join(project.folder, 'node_modules/inkproof', name), {
      recursive: true,
    });
  return (code: string, flags: string[] = []) =>
    runNode(
      [
        ...flags,
        '--input-type=module',
        '-e',
        `try { ${code} } catch (error) { console.log(error.message); }`,
      ],
      { cwd: project.folder },
    );
}
const usePlugin = "await (await import('inkproof/plugin')).inkproof().config({});";

test.for([usePlugin, "await import('inkproof/vitest');"])(
  'an old vitest gets the upgrade command from: %s',
  async (code) => {
    expect((await withOldVitest()(code)).output).toMatch(
      /^vitest 1\.6\.1 is too old for inkproof, .*so run: pnpm add -D .*vitest@.*\n$/,
    );
  },
);

test('a Node that cannot require an ES module is told which versions can', async () => {
  const { output } = await withOldVitest()(usePlugin, ['--no-experimental-require-module']);
  expect(output).toMatch(
    /^Node [\d.]+ cannot require\(\) an ES module, so use Node 20\.19, 22\.12 or later.*\n$/,
  );
});

test('a private member that is missing fails by name', () => {
  expect(() => updateModeOf({ snapshotState: {} })).toThrow('has no string "_updateSnapshot"');
});
