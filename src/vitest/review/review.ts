import type { TestCase, TestModule, Vitest } from 'vitest/node';
import { makeOutputFolder } from '../../host/output-folder.js';
import { ownCommand } from '../../host/packages/package-manager.js';
import { portablePath } from '../../host/portable-path.js';
import { counted } from '../../messages/plural.js';
import { summarize } from '../../report/page/review.js';
import { readSettled, type ReviewItem, saveReview } from '../../report/pending/pending.js';
import { spellOutPart } from '../../report/pending/spelling.js';
import { failedSnapshotsOf } from './failed-snapshots.js';
import { itemsOf, STOPPED } from './items.js';
import { localFileOf } from './test-paths.js';

/** Adds to vitest's message what its diff shows badly: spaces, styles, or that nothing is stored. */
export function explainFailures(modules: readonly TestModule[], updateCommand: string): void {
  const notStored = `No snapshot is stored, and this run may not write one, as in CI. Write it with: ${updateCommand}. Then commit it.`;
  for (const { errors, parts } of failedTests(modules).flatMap(failedSnapshotsOf)) {
    const error = errors.at(-1)!;
    // In watch mode and in merged shards, an error may already have its explanation.
    if (!error.message.endsWith('` mismatched')) continue;
    const isNew = parts.every(({ expected }) => expected === undefined);
    const explanation = isNew ? notStored : parts.flatMap((part) => spellOutPart(part) ?? []).join('\n\n');
    if (explanation === '') continue;
    const message = `${error.message}\n\n${explanation}`;
    // The JSON reporter prints only the stack.
    error.stack = error.stack?.replace(error.message, () => message);
    error.message = message;
  }
}

/** The changes of failed files. In watch mode, a file that has not run again leaves out those settled at `path` since. */
export function listChanges(
  vitest: Vitest,
  { failed, ran }: Record<'failed' | 'ran', readonly TestModule[]>,
  path: string,
  updateCommand: string,
): ReviewItem[] {
  const isSettled = vitest.config.watch ? readSettled(path) : undefined;
  const fresh = new Set(ran.map(({ id }) => id));
  return inOrder(failed).flatMap((module) =>
    itemsOf(failedTests([module]), vitest.config.root, updateCommand).filter(
      (item) => fresh.has(module.id) || !isSettled?.(item),
    ),
  );
}

/** Keeps the run's changes at `path` and writes their page, if there are any. It gives the lines to print. */
export async function writeReview(
  vitest: Vitest,
  modules: readonly TestModule[],
  path: string,
  items: ReviewItem[],
): Promise<string | undefined> {
  const { root, bail } = vitest.config;
  if (items.length === 0) return undefined;

  const where = portablePath(root) ? [`--root=${portablePath(root)}`] : [];
  makeOutputFolder(root);
  const acceptAll = saveReview(path, { command: await ownCommand(['accept', ...where]), items });
  const changes = items.map(({ change }) => change);
  const lines = [`Review ${summarize(changes)}: ${portablePath(path.replace(/json$/, 'html'))}`];
  const acceptable = items.filter(({ edit }) => edit).length;
  if (acceptable > 0) {
    lines.push(
      `If ${acceptable === 1 ? 'the change is' : 'all the changes are'} meant: ${acceptAll}`,
      `To decide in the terminal: ${await ownCommand(['review', ...where])}`,
    );
  }
  const stopped = changes.filter(({ note }) => note?.includes(STOPPED)).length;
  if (stopped > 0)
    lines.push(
      `${counted(stopped, 'test')} stopped early, at a change. The next run shows any change after it.`,
    );
  if (bail && failedTests(modules).length >= bail)
    lines.push('The run stopped early, as bail is set. Tests that did not run may have changes too.');
  return `${lines.join('\n')}\n`;
}

/** In order of file, so that the page is the same however the files were spread over workers and shards. */
function inOrder(modules: readonly TestModule[]): TestModule[] {
  const keyOf = (module: TestModule): string => `${localFileOf(module)}\0${module.project.name}`;
  return modules.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

function failedTests(modules: readonly TestModule[]): TestCase[] {
  return modules.flatMap((module) => [...module.children.allTests('failed')]);
}
