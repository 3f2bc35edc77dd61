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
