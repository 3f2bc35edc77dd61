import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { portablePath } from '../../host/portable-path.js';
import { append } from '../../json/lists.js';
import { InputError } from '../../messages/input-error.js';
import type { Panel } from '../../screen/formats/storyboard.js';
import { nameOfKey, withoutNumber } from './key.js';
import { findOutputs } from './outputs.js';
import { currentFiles, readRecords, RECORD_FILE, type RecordedSnapshot } from './record.js';
import { isSnapFile, readSnapFile } from './snap-file.js';
import { unquote } from './strings.js';

export interface StoredFrame {
  /** From the working folder, with forward slashes. */
  file: string;
  name: string;
  frame: string;
}

export interface StoredFrames {
  frames: StoredFrame[];
  /** The test files that may have stored more, since no run has recorded them as they are now. */
  unrecorded: string[];
}

/** The frames in the snapshot files under `paths`, and those that runs have recorded. No file is executed. */
export function findStoredFrames(paths: readonly string[]): StoredFrames {
  const found = new Set(paths.flatMap(listFiles));
  const { snapshotsIn, states } = readRuns(paths);
  const isTest = (path: string): boolean => /\.[cm]?[jt]sx?$/.test(path);
  const files = new Set([...[...found].filter((path) => !isTest(path)), ...snapshotsIn.keys()]);
  const frames = [...files].sort().flatMap((path) => {
    const file = portablePath(path);
    return framesIn(path, snapshotsIn.get(path) ?? []).map((one) => ({ file, ...one }));
  });
  const unrecorded = [...new Set([...[...found].filter(isTest), ...states.keys()])].filter((path) => {
    const state = states.get(path);
    return state === 'partial' ? /(Inline|File)Snapshot/.test(read(path)) : state !== 'whole';
  });
  return { frames, unrecorded: unrecorded.map((path) => portablePath(path)).sort() };
}

const PATTERNS = [
  '**/*.snap',
  '**/__snapshots__/**/*.txt',
  '**/*.{test,spec}.{js,jsx,ts,tsx,mjs,mts,cjs,cts}',
];

function listFiles(path: string): string[] {
  if (!existsSync(path)) throw new InputError('There is no such file or folder.', { file: path });
  if (!statSync(path).isDirectory()) return [resolve(path)];
  const ignore = ['**/node_modules/**', '**/dist/**'];
  return globSync(PATTERNS, { cwd: path, ignore, followSymbolicLinks: false }).map((file) =>
    resolve(path, file),
  );
}

interface Runs {
  /** By the absolute path of the file that holds them. */
  snapshotsIn: Map<string, RecordedSnapshot[]>;
  /** How much of each test file the record covers. */
  states: Map<string, 'whole' | 'partial' | 'outdated'>;
}

/** The snapshots that are stored under `paths`, or whose test is there. */
function readRuns(paths: readonly string[]): Runs {
  const asked = paths.map((path) => resolve(path));
  const isAsked = (path: string): boolean => asked.some((one) => `${path}${sep}`.startsWith(`${one}${sep}`));
  const folders = asked.map((path) => (statSync(path).isDirectory() ? path : dirname(path)));
  const runs: Runs = { snapshotsIn: new Map(), states: new Map() };
  for (const record of new Set(folders.flatMap((folder) => findOutputs(folder, RECORD_FILE)))) {
    const root = dirname(dirname(record));
    for (const [name, run] of Object.entries(readRecords(root))) {
      const test = resolve(root, name);
      if (!existsSync(test)) continue;
      const current = currentFiles(root, run);
      let isOutdated = !current.has(name);
      for (const snapshot of run.snapshots) {
        const path = resolve(root, snapshot.file);
        if (snapshot.frames && !current.has(snapshot.file)) isOutdated = true;
        else if ((isAsked(test) || isAsked(path)) && existsSync(path))
          append(runs.snapshotsIn, path, snapshot);
      }
      if (isAsked(test)) runs.states.set(test, isOutdated ? 'outdated' : run.isWhole ? 'whole' : 'partial');
    }
  }
  return runs;
}

type Named = Omit<StoredFrame, 'file'>;

function framesIn(path: string, recorded: readonly RecordedSnapshot[]): Named[] {
  const text = read(path);
  const framesByKey = new Map(recorded.map(({ key, frames }) => [key, frames]));
  if (isSnapFile(text)) {
    return readSnapFile(text, portablePath(path)).flatMap(({ key, text: printed }) => {
      const frame = unquote(printed);
      // Only a run knows where the strings of an object end. Without one, the object is drawn as it is stored.
      const whole =
        frame !== undefined || /",$/m.test(printed) ? [{ title: '', frame: frame ?? printed }] : [];
      return named(nameOfKey(key), framesByKey.get(key) ?? whole);
    });
  }
  if (recorded.some(({ frames }) => frames))
    return [...framesByKey].flatMap(([key, frames]) => named(nameOfKey(key), frames ?? []));

  // A file snapshot may be a picture or data, and Rust's insta has `.snap` files of its own.
  const isOther =
    /\.(svg|html|json|ndjson|jsonl)$/.test(path) || text.includes('\0') || text.startsWith('---\nsource:');
  if (isOther || text.trim() === '') return [];
  const name = recorded[0] ? `${withoutNumber(recorded[0].key)} › ${basename(path)}` : basename(path);
  return [{ name, frame: text.replace(/\n$/, '') }];
}

function named(name: string, frames: readonly Panel[]): Named[] {
  return frames.map(({ title, frame }) => ({ name: title ? `${name} › ${title}` : name, frame }));
}

function read(path: string): string {
  return new TextDecoder().decode(readFileSync(path)).replaceAll('\r\n', '\n');
}
