import { existsSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { findInstalled, type Installed } from '../../host/packages/manifest.js';
import type { Launch } from '../launch.js';

/** The Ink that a command would import: the one beside its script or its executable, or else in its working folder. */
export function findInk({ file, args, cwd }: Launch): Installed | undefined {
  const files = [...args, file].map((path) => resolve(cwd, path)).filter((path) => existsSync(path));
  for (const folder of [...files.map((path) => dirname(realpathSync(path))), cwd]) {
    const ink = findInstalled(folder, 'ink');
    if (ink) return ink;
  }
  return undefined;
}
