import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const OUTPUT_FOLDER = '.inkproof';

/** Creates `.inkproof` under `root` and gives its path. The folder ignores itself, so no project has to. */
export function makeOutputFolder(root: string): string {
  const folder = join(root, OUTPUT_FOLDER);
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, '.gitignore'))) writeFileSync(join(folder, '.gitignore'), '*\n');
  return folder;
}
