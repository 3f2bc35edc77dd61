import { writeFileSync } from 'atomically';
import type { TestCase, TestModule, Vitest } from 'vitest/node';
import { makeOutputFolder } from '../../host/output-folder.js';
import { portablePath } from '../../host/portable-path.js';
import { type Change, reviewPage, summarize } from '../../report/page/review.js';
import { isTooLarge } from '../../report/picture/cells.js';
import { compareFrames } from '../../report/picture/comparison.js';
import { spellOut } from '../../report/picture/spell-out.js';
import { nameOfKey } from '../../report/snapshot-text.js';
import { type AcceptCommands, createAcceptCommands, type VitestCommand } from './accept-command.js';
import { failedExplorationsOf } from './failed-explorations.js';
import { failedFramesOf } from './failed-frames.js';
import { localFileOf, localPath } from './test-paths.js';

/** Adds to vitest's message what its diff shows badly: spaces, styles, or that nothing is stored. */
export function explainFailures(modules: readonly TestModule[], vitestCommand: VitestCommand): void {
  const notStored = `No snapshot is stored, and this run may not write one, as in CI. Write it with: ${vitestCommand(['-u'])}. Then commit it.`;
  for (const { error, expected, actual } of failedTests(modules).flatMap(failedFramesOf)) {
    // In watch mode and in merged shards, an error may already have its explanation.
    if (!error.message.endsWith('` mismatched')) continue;
    const explanation = expected === undefined ? notStored : explain(expected, actual);
    if (explanation === undefined) continue;
    const message = `${error.message}\n\n${explanation}`;
    // The JSON reporter prints only the stack.
    error.stack = error.stack?.replace(error.message, () => message);
    error.message = message;
  }
}

/** Writes the page if there is anything to show on it, and gives the lines to print. */
export async function writeReview(
  vitest: Vitest,
  modules: readonly TestModule[],
  page: string,
  vitestCommand: VitestCommand,
): Promise<string | undefined> {
  const commands = await createAcceptCommands(vitest, vitestCommand);
  const found = failedTests(modules)
    .map((test) => ({ test, changes: changesOf(test, commands) }))
    .filter(({ changes }) => changes.length > 0);
  if (found.length === 0) return undefined;

  const changes = found.flatMap((one) => one.changes);
  const acceptable = found.filter((one) => one.changes.some(({ accept }) => accept)).map(({ test }) => test);
  const acceptAll = commands.all(acceptable);
  makeOutputFolder(vitest.config.root);
  writeFileSync(page, reviewPage(changes, acceptAll));
  const isOne = changes.filter((change) => !('outline' in change)).length === 1;
  const next =
    acceptable.length > 0
      ? `If ${isOne ? 'the change is' : 'all the changes are'} meant: ${acceptAll}\n`
      : '';
  return `Review ${summarize(changes)}: ${portablePath(page)}\n${next}`;
}

function explain(expected: string, actual: string): string | undefined {
  if (isTooLarge(expected) || isTooLarge(actual)) return undefined;
  const spelling = spellOut(compareFrames(expected, actual));
  return spelling && [spelling.headline, ...spelling.lines].join('\n').replaceAll('\n', '\n  ');
}

/** In order of file, so that the page is the same however the files were spread over workers and shards. */
function failedTests(modules: readonly TestModule[]): TestCase[] {
  const keyOf = (module: TestModule): string => `${localFileOf(module)}\0${module.project.name}`;
  return modules
    .toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))
    .flatMap((module) => [...module.children.allTests('failed')]);
}

function changesOf(test: TestCase, commands: AcceptCommands): Change[] {
  const { module, project, fullName } = test;
  const file = portablePath(localFileOf(module)) + (project.name && ` [${project.name}]`);
  // Each retry adds its own records, and the last one counts.
  const frames = new Map(failedFramesOf(test).map((frame) => [frame.key, frame]));
  const records = (test.meta().inkproofGoldens ?? []).filter(
    ({ findings, isReadOnly }) => findings.length > 0 || isReadOnly,
  );
  // Each try of `expect.poll` adds a record too, and the last try may have passed.
  const goldens = [...new Map(records.map((record) => [record.path, record])).values()].filter(
    ({ findings }) => findings.length > 0,
  );
  const accept = commands.one(test);
  return [
    ...Array.from(frames.values(), ({ key, expected, actual }) => ({
      file,
      name: nameOfKey(key),
      accept,
      parts: [{ title: '', expected, actual, isFrame: true }],
    })),
    ...failedExplorationsOf(test).map((failure) => ({ file, name: fullName, accept: undefined, ...failure })),
    ...goldens.map(({ path, findings, isReadOnly }) => ({
      file,
      name: fullName,
      accept: isReadOnly || findings[0]!.rule.startsWith('stream/') ? undefined : accept,
      golden: portablePath(localPath(module, path)),
      findings,
    })),
  ];
}
