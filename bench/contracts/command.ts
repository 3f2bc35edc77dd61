import { fileURLToPath } from 'node:url';
import type { Command } from '../row.js';

export function node(...args: string[]): Command {
  // Extra certificates are read at start-up, which would raise the floor and flatter every ratio to it.
  return { argv: [process.execPath, ...args], env: { NODE_EXTRA_CA_CERTS: '' } };
}

export function fromRoot(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}
