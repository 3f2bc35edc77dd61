import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { findInstalled, readManifest } from '../../host/packages/manifest.js';
import { execCommand } from '../../host/packages/package-manager.js';
import type { Project } from './project.js';

/**
 * Gives new files to the project's own formatter, so that a format check that passed before still passes.
 * Returns the command for the user to run, if the formatter is not installed or fails.
 */
export function formatFiles({ folder, declared, agent }: Project, files: string[]): string[] {
  const formatter = formatters.find(({ name }) => name in declared);
  const taken = files.filter((file) => formatter?.takes.test(file)).map((file) => `./${file}`);
  if (!formatter || taken.length === 0) return [];
  const { name, command, flags } = formatter;

  const installed = findInstalled(folder, name)?.folder;
  const bin = installed && readManifest(installed).bin;
  const script = typeof bin === 'string' ? bin : (bin as Record<string, string> | undefined)?.[command];
  if (installed && script) {
    const args = [join(installed, script), ...flags, ...taken];
    if (spawnSync(process.execPath, args, { cwd: folder, stdio: 'ignore' }).status === 0) return [];
  }
  return [execCommand(agent, [command, ...flags, ...taken])];
}

const scripts = /\.m?[jt]sx?$/;
const scriptsAndYaml = /\.(m?[jt]sx?|ya?ml)$/;

// xo is last, because a project that has it and Prettier leaves the layout to Prettier.
const formatters = [
  { name: 'prettier', command: 'prettier', flags: ['--write'], takes: scriptsAndYaml },
  { name: 'oxfmt', command: 'oxfmt', flags: [], takes: scriptsAndYaml },
  { name: '@biomejs/biome', command: 'biome', flags: ['check', '--write'], takes: scripts },
  { name: 'xo', command: 'xo', flags: ['--fix'], takes: scripts },
];
