import { resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { OUTPUT_FOLDER } from '../../host/output-folder.js';
import { findUpward } from '../../host/packages/manifest.js';
import { RECORD_FILE } from './record.js';

/**
 * The files that runs have left in `.inkproof`, for a command that was typed in this folder. Each run writes under
 * vitest's root, which may be a package below the folder, or the project around it.
 */
export function findOutputs(folder: string, pattern: string): string[] {
  const own = `${OUTPUT_FOLDER}/${pattern}`;
  const settings = { absolute: true, ignore: '**/node_modules/**', followSymbolicLinks: false };
  // Every run leaves this file. A gallery that was drawn in a subfolder leaves a `.inkproof` without it.
  const around = findUpward(resolve(folder), `${OUTPUT_FOLDER}/${RECORD_FILE}`);
  const found = [
    ...(around ? globSync(own, { ...settings, cwd: around }) : []),
    ...globSync([own, `**/${own}`], { ...settings, cwd: folder }),
  ];
  return [...new Set(found.map((path) => resolve(path)))].sort();
}
