import { existsSync, readdirSync } from 'node:fs';
import { join, sep } from 'node:path';

export const contractFilePattern = /\.contract\.(ya?ml|json)$/;

/** The contracts directly in `folder`, in order of name, with forward slashes. */
export function findContracts(folder: string = 'contracts'): string[] {
  const names = existsSync(folder)
    ? readdirSync(folder).filter((name) => contractFilePattern.test(name))
    : [];
  return names.sort().map((name) => join(folder, name).replaceAll(sep, '/'));
}
