import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Creates `.inkproof` under `root` and gives its path. The folder ignores itself, so no project has to. */
export function makeOutputFolder(root: string): string {
  const folder = join(root, '.inkproof');
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, '.gitignore'))) writeFileSync(join(folder, '.gitignore'), '*\n');
  return folder;
}
