import { spawnSync } from 'node:child_process';
import { InputError } from '../../../messages/input-error.js';

/** Runs git on one repository. */
export type Git = (...args: string[]) => Answer;

interface Answer {
  ok: boolean;
  bytes: Buffer;
  /** stdout, without its final newline. */
  text: string;
  stderr: string;
}

/** Git on the repository that holds `folder`, whatever a hook's variables say. */
export function gitIn(folder: string, ...options: string[]): Git {
  const env = { ...process.env };
  for (const name of repositoryVariables) delete env[name];
  return (...args) => run(['-C', folder, ...options, ...args], env);
}

/**
 * The repository of the working folder. A hook gets a `GIT_DIR`, with which git takes any folder that the hook
 * has moved to for the top of the tree. So that variable counts only where it names some other repository.
 */
export function ownRepository(): Git {
  const found = gitIn('.');
  if (!process.env['GIT_DIR']) return found;
  const named: Git = (...args) => run(args, process.env);
  const [foundAt, namedAt] = [found, named].map((git) => git('rev-parse', '--absolute-git-dir')) as [
    Answer,
    Answer,
  ];
  if (!namedAt.ok || namedAt.text === foundAt.text) return found;
  if (!foundAt.ok || process.env['GIT_WORK_TREE']) return named;
  throw new InputError(
    `GIT_DIR names ${namedAt.text}, but this folder belongs to ${foundAt.text}. Unset GIT_DIR, or set GIT_WORK_TREE too.`,
  );
}

const repositoryVariables = [
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_IMPLICIT_WORK_TREE',
  'GIT_COMMON_DIR',
  'GIT_INDEX_FILE',
  'GIT_OBJECT_DIRECTORY',
  'GIT_ALTERNATE_OBJECT_DIRECTORIES',
];

function run(args: string[], env: NodeJS.ProcessEnv): Answer {
  const { status, stdout, stderr, error } = spawnSync('git', args, { env, maxBuffer: 256 * 2 ** 20 });
  if (error) throw new InputError(`--against could not run git: ${error.message}`);
  const text = stdout.toString().replace(/\n$/, '');
  return { ok: status === 0, bytes: stdout, text, stderr: stderr.toString().trim() };
}
