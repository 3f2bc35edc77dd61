import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from './project.js';

const read = (...path) => readFileSync(join(root, ...path), 'utf8');

test('the package imports nothing that an install would lack', () => {
  const { name, dependencies, peerDependencies, optionalDependencies } = JSON.parse(read('package.json'));
  const installed = { [name]: '', ...dependencies, ...peerDependencies, ...optionalDependencies };
  const imports = /^(?:import|export) (?:[^;'"]* from )?['"](?!node:)((?:@[\w-]+\/)?\w[\w.-]*)/gm;
  const lacking = readdirSync(join(root, 'dist'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.js') && !file.startsWith('cli'))
    .flatMap((file) => [...read('dist', file).matchAll(imports)].map(([, library]) => ({ file, library })))
    .filter(({ library }) => !(library in installed));
  expect(lacking).toEqual([]);
});

test('the bundled command carries the licences of the libraries in it', () => {
  const notices = read('dist/cli/THIRD-PARTY-LICENSES.txt');
  for (const library of ['ajv', 'ajv-formats', 'commander', 'js-yaml', 'yaml'])
    expect(notices).toContain(read('node_modules', library, 'LICENSE').trim());
});

test('a short check reads the large libraries only when it has a fault to explain', () => {
  const listsLibraries = `import { createRequire } from 'node:module';
    process.on('exit', () => console.error(Object.keys(createRequire(process.argv[1]).cache).join()));`;
  const librariesFor = (...events) => {
    const command = [join(root, 'dist/cli/main.js'), 'check', 'builtin:codex', '-'];
    const preload = `--import=data:text/javascript,${encodeURIComponent(listsLibraries)}`;
    const input = events.map((event) => JSON.stringify(event)).join('\n');
    const { stderr } = spawnSync(process.execPath, [preload, ...command], { input, encoding: 'utf8' });
    return stderr.match(/\b(?:ajv|yaml)\.cjs/g) ?? [];
  };
  expect(librariesFor({ type: 'thread.started', thread_id: 'a' })).toEqual([]);
  expect(librariesFor({ type: 'thread.started' })).toEqual(['ajv.cjs']);
});
