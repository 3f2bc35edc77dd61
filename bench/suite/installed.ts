import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '../..');

/** Gives a folder this checkout's packages, with inkproof as a copy: vitest treats a linked package as source. */
export function installPackages(folder: string): void {
  const modules = join(folder, 'node_modules');
  mkdirSync(modules, { recursive: true });
  for (const name of readdirSync(join(root, 'node_modules')))
    if (name !== 'inkproof' && !name.startsWith('.'))
      symlinkSync(join(root, 'node_modules', name), join(modules, name));
  for (const name of ['package.json', 'dist', 'contracts/builtin'])
    cpSync(join(root, name), join(modules, 'inkproof', name), { recursive: true });
}
