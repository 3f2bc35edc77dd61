// tsc never deletes, so the output of a source file that has moved or gone would stay in dist and be packed.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
for (const path of readdirSync(join(root, 'dist'), { recursive: true })) {
  const source = join(root, 'src', path.replace(/\.(d\.ts|js)$/, '.ts'));
  if (!existsSync(source)) rmSync(join(root, 'dist', path), { recursive: true, force: true });
}
