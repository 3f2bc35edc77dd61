import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { portablePath } from '../host/portable-path.js';
import { InputError } from '../messages/input-error.js';
import { framesWithin, isPrintedValue, nameOfKey, unquote } from './snapshot-text.js';

export interface StoredFrame {
  /** From the working folder, with forward slashes. */
  file: string;
  name: string;
  frame: string;
}

/** The frames in `.snap` files, inline snapshots and file snapshots under `paths`. No file is executed. */
export function findStoredFrames(paths: readonly string[]): StoredFrame[] {
  const files = new Set(paths.flatMap(listFiles));
  const frames: StoredFrame[] = [];
  // Iterating a set reaches what is added meanwhile, and each file once.
  for (const path of files) {
    const file = portablePath(path);
    const text = new TextDecoder().decode(readFileSync(path)).replaceAll('\r\n', '\n');
    let found: Named[];
    if (/\.[cm]?[jt]sx?$/.test(path)) {
      found = readInlineSnapshots(text);
      for (const target of fileSnapshotsOf(text, path)) files.add(target);
    } else if (/^\s*(\/\/ \w+ Snapshot v|exports\[`)/.test(text)) found = readSnapFile(text, file);
    else if (
      text.trim() === '' ||
      text.includes('\0') ||
      isPrintedValue(text) ||
      text.startsWith('---\nsource:')
    )
      found = [];
    else found = [{ name: file.split('/').at(-1)!, frame: text.replace(/\n$/, '') }];
    for (const one of found) frames.push({ file, ...one });
  }
  return frames;
}

type Named = Omit<StoredFrame, 'file'>;

const PATTERNS = [
  '**/*.snap',
  '**/__snapshots__/**/*.txt',
  '**/*.{test,spec}.{js,jsx,ts,tsx,mjs,mts,cjs,cts}',
  '**/{test,tests,__tests__}/**/*.{js,jsx,ts,tsx,mjs,mts,cjs,cts}',
];
const TEMPLATE = /`([^`\\]*(?:\\[^][^`\\]*)*)`/.source;
const STRING = /(?<quote>['"`])(?<body>(?:\\[^]|(?!\k<quote>)[^\\])*)\k<quote>/.source;

function listFiles(path: string): string[] {
  if (!existsSync(path)) throw new InputError('There is no such file or folder.', { file: path });
  if (!statSync(path).isDirectory()) return [resolve(path)];
  const ignore = ['**/node_modules/**', '**/dist/**'];
  return globSync(PATTERNS, { cwd: path, ignore, followSymbolicLinks: false })
    .sort()
    .map((file) => resolve(path, file));
}

function readSnapFile(text: string, file: string): Named[] {
  const entry = new RegExp(`\\s+|//.*|exports\\[${TEMPLATE}\\] = ${TEMPLATE};`, 'y');
  const frames: Named[] = [];
  while (entry.lastIndex < text.length) {
    const from = entry.lastIndex;
    const match = entry.exec(text);
    if (!match) {
      const cause = text.startsWith('<<<<<<<', from)
        ? 'Resolve the merge conflict.'
        : 'Write the file again with: vitest -u';
      throw new InputError(`This is not a snapshot as vitest writes it. ${cause}`, {
        file,
        line: lineAt(text, from),
      });
    }
    if (match[1] !== undefined) frames.push(...framesOf(unescape(match[1]), unescape(match[2]!).trim()));
  }
  return frames;
}

function readInlineSnapshots(source: string): Named[] {
  if (!source.includes('toMatchInlineSnapshot')) return [];
  const call = /(?:\b(?:test|it)(?:\.\w+)*|^\s*\]?\)|\]\))\(\s*|(?<inline>\.toMatchInlineSnapshot)\(\s*/
    .source;
  const frames: Named[] = [];
  let [test, count] = ['inline snapshot', 0];
  for (const { groups, index } of source.matchAll(new RegExp(`(?:${call})${STRING}`, 'gm'))) {
    if (/^\s*(\/\/|\/?\*)/.test(source.slice(source.lastIndexOf('\n', index) + 1, index))) continue;
    const body = unescape(groups!['body']!);
    if (groups!['inline']) frames.push(...framesOf(`${test} ${++count}`, dedent(body).trim()));
    else [test, count] = [body, 0];
  }
  return frames;
}

function fileSnapshotsOf(source: string, path: string): string[] {
  return Array.from(source.matchAll(new RegExp(`\\.toMatchFileSnapshot\\(\\s*${STRING}`, 'g')))
    .flatMap(({ groups }) => {
      // A name that is computed, as in `frames/${name}.txt`, stands for each file that it could be.
      const target = unescape(groups!['body']!);
      if (!target.includes('${')) return [resolve(dirname(path), target)];
      const pattern = target.replaceAll(/\$\{[^}]*\}/g, '*');
      return globSync(pattern, { cwd: dirname(path) })
        .sort()
        .map((file) => join(dirname(path), file));
    })
    .filter(
      (file) =>
        !/\.(svg|html|json|ndjson|jsonl)$/.test(file) && statSync(file, { throwIfNoEntry: false })?.isFile(),
    );
}

function framesOf(key: string, snapshot: string): Named[] {
  const name = nameOfKey(key);
  const frame = unquote(snapshot);
  if (frame !== undefined) return [{ name, frame }];
  return framesWithin(snapshot).map(({ title, frame }) => ({ name: `${name} › ${title}`, frame }));
}

function unescape(literal: string): string {
  return literal.replaceAll(/\\([^])/g, (_, character: string) => (character === 'n' ? '\n' : character));
}

/** As vitest does: the first row's indent comes off each row, if the snapshot stands on lines of its own. */
function dedent(snapshot: string): string {
  const indent = /^\s*\n([^\S\n]+)/.exec(snapshot)?.[1];
  return indent ? snapshot.replaceAll(`\n${indent}`, '\n') : snapshot;
}

function lineAt(text: string, index: number): number {
  return text.slice(0, index).split('\n').length;
}
