import type { TestCase } from 'vitest/node';
import { portablePath } from '../../host/portable-path.js';
import { metaOf } from '../../host/runners/vitest.js';
import type { Finding } from '../../messages/finding.js';
import { parseGolden } from '../../ndjson/golden/file.js';
import type { Change } from '../../report/page/review.js';
import type { ReviewItem } from '../../report/pending/pending.js';
import { isTooLarge } from '../../report/picture/cells.js';
import { nameOfKey, withoutNumber } from '../../report/stored/key.js';
import type { GoldenRecord } from '../goldens/match.js';
import { failedExplorationsOf } from './failed-explorations.js';
import { failedSnapshotsOf } from './failed-snapshots.js';
import { localFileOf, localPath } from './test-paths.js';

export const STOPPED = 'The test stopped at this change. If it has another, the next run will show it.';

const MISNUMBERED =
  'An earlier test with the same title has failed, so vitest may have compared this one with a snapshot of that ' +
  'test. Mend or accept that one first, and run the tests again.';

/** The changes of these failed tests, each with what accepting it would write. */
export function itemsOf(tests: readonly TestCase[], root: string, updateCommand: string): ReviewItem[] {
  const titles = new Set<string>();
  return tests.flatMap((test) => {
    const { module, project, fullName: name } = test;
    const file = portablePath(localFileOf(module)) + (project.name && ` [${project.name}]`);
    const fromRoot = (path: string): string => portablePath(localPath(module, path), root);
    const followsNamesake = titles.has(`${file}\0${name}`);
    titles.add(`${file}\0${name}`);

    const snapshots = failedSnapshotsOf(test).map(({ key, parts, edit, endsTest }, at, all): ReviewItem => {
      // vitest numbers the snapshots of all the tests with one title in a row.
      const isMisnumbered =
        followsNamesake &&
        edit?.kind === 'entry' &&
        metaOf(module).inkproofUnreached?.includes(withoutNumber(key));
      const note = isMisnumbered ? MISNUMBERED : endsTest && at === all.length - 1 ? STOPPED : undefined;
      return {
        change: { file, name: nameOfKey(key), accept: undefined, parts, ...(note && { note }) },
        edit: edit && !isMisnumbered ? { ...edit, path: fromRoot(edit.path) } : undefined,
      };
    });
    const explorations = failedExplorationsOf(test).map((failure): ReviewItem => ({
      change: { file, name, accept: undefined, ...failure },
      edit: undefined,
    }));
    const goldens = failedGoldensOf(test).map((record): ReviewItem => {
      const { path, pending } = record;
      const golden = portablePath(localPath(module, path));
      return {
        change: { file, name, accept: undefined, golden, ...describeGolden(record, updateCommand) },
        edit: pending && { path: fromRoot(path), kind: 'file', before: pending.before, after: pending.after },
      };
    });
    return [...snapshots, ...explorations, ...goldens].map((item) =>
      item.edit && !isDrawn(item.change)
        ? {
            change: { ...item.change, note: `It cannot be shown, so to store it, use: ${updateCommand}.` },
            edit: undefined,
          }
        : item,
    );
  });
}

function isDrawn(change: Change): boolean {
  const texts =
    'parts' in change
      ? change.parts.flatMap(({ expected, actual }) => (expected === actual ? [] : [expected, actual]))
      : 'findings' in change
        ? change.findings.flatMap(({ expected, seen }) => [expected, seen])
        : [];
  return !texts.some((text = '') => isTooLarge(text));
}

/** A mismatch that the test has caught is left out, since that stream may be wrong on purpose. */
function failedGoldensOf(test: TestCase): GoldenRecord[] {
  const errors = test.result().errors ?? [];
  // Each try of `expect.poll` adds a record. The last one counts, and it may have passed.
  const records = (test.meta().inkproofGoldens ?? []).filter(
    ({ findings, isReadOnly }) => findings.length > 0 || isReadOnly,
  );
  return [...new Map(records.map((record) => [record.path, record])).values()].filter(
    ({ findings, pending, headline }) =>
      findings.length > 0 && (!pending || errors.some(({ message }) => message.includes(headline!))),
  );
}

function describeGolden(
  { findings, pending, endsTest }: GoldenRecord,
  updateCommand: string,
): { findings: Finding[]; newLines?: string[]; note?: string } {
  if (!pending) return { findings };
  // Where the golden is missing or cannot be read, accepting writes all of it, so all of it is shown.
  const isWhole = !findings[0]!.rule.startsWith('diff/');
  const note = [
    isWhole && findings[0]!.message,
    pending.isJob &&
      `Accepting stores this one run. To run the job several times and find what varies, use: ${updateCommand}.`,
    endsTest && STOPPED,
  ]
    .filter(Boolean)
    .join(' ');
  const shown = isWhole ? { findings: linesOf(pending.after) } : { findings, newLines: pending.newLines };
  return { ...shown, ...(note && { note }) };
}

function linesOf(golden: string): Finding[] {
  return parseGolden(golden).map(({ line, text }) => ({
    severity: 'error',
    rule: 'diff/event-added',
    line,
    message: `New event: ${text}`,
    seen: text,
  }));
}
