import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gitFiles } from '../../host/git-files.js';
import { foldersUpward } from '../../host/packages/manifest.js';
import { execCommand } from '../../host/packages/package-manager.js';
import { InputError } from '../../messages/input-error.js';
import { planContract } from './contract.js';
import { planFirstTest } from './first-test.js';
import { formatFiles } from './format.js';
import type { Part } from './part.js';
import { isWithoutInk, readProject } from './project.js';
import { checkRequirements } from './requirements.js';
import { findRunner, runCommand } from './runner.js';
import { planConfig } from './vitest-config.js';
import { planWorkflow } from './workflow.js';

export interface InitResult {
  created: string[];
  kept: string[];
  /** A sentence for each package whose version is not supported, with the command that upgrades it. */
  unsupported: string[];
  advice: string[];
  /** What to run next, in order. */
  commands: string[];
}

/** Adds what the project in `folder` lacks. It changes no file that exists, and installs nothing. A dry run writes nothing. */
export async function initProject(folder: string, dryRun: boolean): Promise<InitResult> {
  const project = await readProject(folder);
  const runner = isWithoutInk(project) ? undefined : findRunner(project);
  const { unsupported, commands } = await checkRequirements(project, runner);
  const firstTest = runner && planFirstTest(project, runner);
  const parts: Part[] = [
    runner ? planConfig(project, runner) : {},
    firstTest ?? { advice: ["This project doesn't use Ink, so it gets no test of screens."] },
    planContract(project),
    planWorkflow(project, runner),
    { advice: wouldCommitPackages(folder) ? ['Add node_modules to .gitignore.'] : [] },
  ];

  const files = parts.flatMap((part) => Object.entries(part.files ?? {}));
  // Every path is tried first, so that a refusal leaves no half of a set-up.
  const fresh = files.filter(([file]) => isFree(folder, file));
  for (const [file, text] of dryRun ? [] : fresh) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text, { flag: 'wx' });
  }

  const created = fresh.map(([file]) => file);
  const all = parts.flatMap((part) => [...(part.kept ?? []), ...Object.keys(part.files ?? {})]);
  return {
    created,
    kept: all.filter((file) => !created.includes(file)),
    unsupported,
    advice: parts.flatMap((part) => part.advice ?? []),
    commands: [
      ...commands,
      ...(dryRun ? [] : formatFiles(project, created)),
      ...(runner ? [runCommand(project, runner, firstTest?.test)] : []),
      execCommand(project.agent, ['inkproof', 'check']),
    ],
  };
}

/** In a project of another language, inkproof may be the first package that npm has installed. */
function wouldCommitPackages(folder: string): boolean {
  return gitFiles(folder, '--others', '--directory', '--no-empty-directory', 'node_modules') !== undefined;
}

function isFree(folder: string, file: string): boolean {
  const [path, ...parents] = foldersUpward(join(folder, file), folder);
  const obstacle = parents.reverse().find((parent) => lstatSync(parent, { throwIfNoEntry: false })?.isFile());
  if (obstacle) throw new InputError(`it is a file, and ${file} needs a folder there.`, { file: obstacle });
  return !lstatSync(path!, { throwIfNoEntry: false });
}
