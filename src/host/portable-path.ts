import { relative, sep } from 'node:path';

/** A relative path with forward slashes, which reads the same on every host. */
export function portablePath(path: string, from: string = '.'): string {
  return relative(from, path).replaceAll(sep, '/');
}
