import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { tolerate } from './tolerate.js';

/** Where a path leads through all its links, even if nothing is there yet. A loop of links is followed only so far. */
export function realPathOf(path: string, linksLeft = 40): string {
  const absolute = resolve(path);
  if (existsSync(absolute)) return realpathSync(absolute);
  if (dirname(absolute) === absolute) return absolute;
  const parent = realPathOf(dirname(absolute), linksLeft);
  const target = linksLeft > 0 ? tolerate(() => readlinkSync(absolute)) : undefined;
  return target === undefined
    ? join(parent, basename(absolute))
    : realPathOf(resolve(parent, target), linksLeft - 1);
}
