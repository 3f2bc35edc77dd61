// Each run notes in `.inkproof/stored.json` what its tests have stored, for the gallery.
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { readOptionalFile } from '../../host/optional-file.js';
import { makeOutputFolder, OUTPUT_FOLDER } from '../../host/output-folder.js';
import { tolerate } from '../../host/tolerate.js';
import type { Panel } from '../../screen/formats/storyboard.js';
import { digest } from './digest.js';

/** A stored snapshot that cannot be found, or cannot be read, without its test. */
export interface RecordedSnapshot {
  file: string;
  key: string;
  /** The frames in it. A file that is one frame has none listed, as the gallery reads it as it is. */
  frames?: Panel[];
}

/** What one test file has stored. Paths start at vitest's root. */
export interface TestFileRecord {
  snapshots: RecordedSnapshot[];
  /** Every test in the file ran to its end. */
  isWhole: boolean;
  /** The digest of the test file, and of each file with a snapshot, after the run. */
  digests: Record<string, string | undefined>;
}

export const RECORD_FILE = 'stored.json';
const VERSION = 1;

/** The records under a root, by test file. The next run writes them again, so a file that cannot be read has none. */
export function readRecords(root: string): Record<string, TestFileRecord> {
  const stored = tolerate(() => JSON.parse(readOptionalFile(join(root, OUTPUT_FOLDER, RECORD_FILE))!));
  return stored?.version === VERSION ? stored.files : {};
}

/** Replaces the records of the test files that have run. */
export function updateRecords(
  root: string,
  runs: ReadonlyMap<string, Omit<TestFileRecord, 'digests'>>,
): void {
  const files = readRecords(root);
  const before = JSON.stringify(files);
  for (const [testFile, run] of runs) {
    const earlier = files[testFile];
    // A filter or a failure keeps tests from running, and what they have stored is still there.
    const current = !run.isWhole && earlier ? currentFiles(root, earlier) : undefined;
    const kept = current?.has(testFile)
      ? earlier!.snapshots.filter(({ file }) => current.has(file))
      : undefined;
    const snapshots = [
      ...new Map([...(kept ?? []), ...run.snapshots].map((one) => [`${one.file}\0${one.key}`, one])).values(),
    ];
    const paths = new Set([testFile, ...snapshots.map(({ file }) => file)]);
    files[testFile] = {
      snapshots,
      isWhole: run.isWhole || Boolean(earlier?.isWhole && kept?.length === earlier.snapshots.length),
      digests: Object.fromEntries(Array.from(paths, (path) => [path, digestOf(root, path)])),
    };
  }
  if (JSON.stringify(files) === before) return;
  writeFileSync(join(makeOutputFolder(root), RECORD_FILE), JSON.stringify({ version: VERSION, files }), {
    fsync: false,
  });
}

/** The files that are still as the recorded run left them. */
export function currentFiles(root: string, { digests }: TestFileRecord): Set<string> {
  return new Set(Object.keys(digests).filter((file) => digests[file] === digestOf(root, file)));
}

function digestOf(root: string, file: string): string | undefined {
  const text = readOptionalFile(join(root, file));
  return text === undefined ? undefined : digest(text);
}
