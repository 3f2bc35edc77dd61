import { readFileSync } from 'node:fs';
import { tolerate } from './tolerate.js';

/** A file's text, or `undefined` if there is no such file. */
export function readOptionalFile(path: string): string | undefined {
  return tolerate(() => readFileSync(path, 'utf8'), ['ENOENT']);
}
