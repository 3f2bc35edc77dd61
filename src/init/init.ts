import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../json/input-error.js';
import { planContract } from './contract.js';
import { findInstaller } from './installer.js';
import { foldersUpward, readProject } from './project.js';
import { checkRequirements, type Requirements } from './requirements.js';
import { planConfig, planFirstTest } from './screens.js';
import { planWorkflow } from './workflow.js';

export interface InitOptions {
  /** Write nothing. Default: false. */
  dryRun?: boolean | undefined;
  /** As in `npm_config_user_agent`: names the package manager where no file does. Default: npm. */
  userAgent?: string | undefined;
}

export interface InitResult extends Requirements {
  created: string[];
  kept: string[];
  advice: string[];
  /** How this project runs a dependency's command, such as `npx`. */
  exec: string;
}

/** Adds what the project in `folder` lacks. It changes no file that exists, and installs nothing. */
export function initProject(folder: string, { dryRun, userAgent }: InitOptions = {}): InitResult {
  const project = readProject(folder);
  const installer = findInstaller(project, userAgent);
  const requirements = checkRequirements(project, installer);
  const parts = [
    planConfig(project),
    planFirstTest(project),
    planContract(project),
    planWorkflow(project, installer),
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
    ...requirements,
    created,
    kept: all.filter((file) => !created.includes(file)),
    advice: parts.flatMap((part) => part.advice ?? []),
    exec: installer.exec,
  };
}

function isFree(folder: string, file: string): boolean {
  const [path, ...parents] = foldersUpward(join(folder, file), folder);
  const obstacle = parents.reverse().find((parent) => lstatSync(parent, { throwIfNoEntry: false })?.isFile());
  if (obstacle) throw new InputError(`it is a file, and ${file} needs a folder there.`, { file: obstacle });
  return !lstatSync(path!, { throwIfNoEntry: false });
}
