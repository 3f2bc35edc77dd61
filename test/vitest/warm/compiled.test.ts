import { describe, expect, test } from 'vitest';
import { hasVitest } from '../../project.js';
import { createWarmProject, naming, packageOf, workersIn } from './project.js';

const head = `${naming}import { writeFileSync } from 'node:fs'; import Module, { createRequire } from 'node:module';
  import { test } from 'vitest'; const require = createRequire(import.meta.url);`;

/** Runs one test file for each body, in order, and gives what they print after `saw`. */
async function saw(files, ...bodies) {
  const tests = bodies.map((body, index) => [
    `${index}.test.js`,
    `${head} test('looks', async () => { ${body} });`,
  ]);
  const { status, stdout, stderr } = await createWarmProject({ ...files, ...Object.fromEntries(tests) }).run(
    'vitest run',
  );
  expect(status, stdout + stderr).toBe(0);
  return { lines: stdout.match(/(?<=^saw ).*/gm), workers: new Set(workersIn(stdout)).size };
}

describe.runIf(hasVitest(4))('a warm worker, which compiles a module once,', () => {
  test('gives a CommonJS module new variables, its own lines and a plain `module` in each file', async () => {
    const source = `#!/usr/bin/env node
      let calls = 0;
      const keys = Object.keys(module).filter((key) => key.includes('inkproof'));
      exports.look = () => [++calls, keys.length, this === exports, /index.js:\\d+/.exec(new Error().stack)[0]].join();`;
    const look = "console.log('saw', (await import('lib')).look());";
    expect(await saw(packageOf('lib', 'commonjs', source), look, look)).toEqual({
      lines: ['1,0,true,index.js:4', '1,0,true,index.js:4'],
      workers: 1,
    });
  });

  test.for([
    ['module', 'export const n = '],
    ['commonjs', 'exports.n = '],
  ])('loads the text that a test has just written to a %s package', async ([type, start]) => {
    const look = "console.log('saw', (await import('lib')).n);";
    const rewrite = `writeFileSync('node_modules/lib/index.js', '${start}2;');`;
    expect(await saw(packageOf('lib', type, `${start}1;`), look, rewrite + look)).toEqual({
      lines: ['1', '2'],
      workers: 1,
    });
  });

  test("follows a change to a package's manifest", async () => {
    const look = "console.log('saw', require('lib'));";
    const repoint = `writeFileSync('node_modules/lib/package.json', '{ "main": "other.js" }');`;
    const files = {
      ...packageOf('lib', 'commonjs', 'module.exports = 1;'),
      'node_modules/lib/other.js': 'module.exports = 2;',
    };
    expect((await saw(files, look + repoint, look)).lines).toEqual(['1', '2']);
  });

  test('wraps a module in the code that a test asks for', async () => {
    const look = "console.log('saw', require('lib').hidden);";
    const reveal = "Module.wrapper = [Module.wrapper[0], ';exports.hidden = hidden; });'];";
    const { lines } = await saw(packageOf('lib', 'commonjs', 'const hidden = 7;'), look, reveal + look, look);
    expect(lines).toEqual(['undefined', '7', 'undefined']);
  });
});
