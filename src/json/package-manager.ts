import { type Agent, detect, getUserAgent, resolveCommand } from 'package-manager-detector';
import { formatCommand } from './shell.js';

/** The package manager that a folder's project uses, or else the one that started this process, or else npm. */
export async function findPackageManager(folder: string): Promise<Agent> {
  return (await detect({ cwd: folder }))?.agent ?? getUserAgent() ?? 'npm';
}

/** The command that adds or upgrades packages. `words` are their specs and any flags. */
export function addCommand(agent: Agent, words: string[]): string {
  const { command, args } = resolveCommand(agent, 'add', words)!;
  return formatCommand([command, ...args]);
}

/** The command that runs a program from the project's dependencies. `words` start with its name. */
export function execCommand(agent: Agent, words: string[]): string {
  if (agent === 'npm') return formatCommand(['npx', ...words]);
  const { command, args } = resolveCommand(agent, 'execute-local', words)!;
  return formatCommand([command, ...args]);
}
