import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { align, byKey } from '../diff/align.js';
import { withoutNumbers } from '../redact/numbering.js';
import { type NdjsonInput, redactWhole, type RedactOptions } from '../redact/redact.js';
import { withoutNoise } from './variations.js';

// Parsed events take many times the memory of their text, so long runs are compared by samples.

export interface Run {
  file: string;
  input: NdjsonInput;
  /** The options that name this run's own folders. Default: none. */
  folders?: RedactOptions;
}

export function optionsFor({ file, folders }: Run, options: RedactOptions): RedactOptions {
  return { ...options, ...folders, paths: { ...options.paths, ...folders?.paths }, file };
}

/** The first lines of long runs, and the last ones too if their lines correspond one to one. */
export function sampleEnds(runs: readonly Run[]): Run[] | undefined {
  if (!runs.every(({ input }) => Buffer.isBuffer(input))) return undefined;
  const counts = runs.map(({ input }) => countLines(input as Buffer));
  if (Math.min(...counts) <= 2 * SAMPLE_LINES) return undefined;
  const tail = new Set(counts).size === 1 ? counts[0]! - SAMPLE_LINES : Infinity;
  return runs.map((run) => keepLines(run, (line) => line <= SAMPLE_LINES || line > tail));
}

/** Keeps the start of each run and the first places where the runs differ, each with a shared event on both sides. */
export function sampleDifferences(runs: readonly Run[], options: RedactOptions): Run[] {
  const [a, ...others] = runs.map((run) => fingerprintsOf(run, options)) as [Fingerprints, ...Fingerprints[]];
  // For each event of the first run, its partner in each other run, or -1.
  const partners = others.map((b) => {
    const pairs = align(a.lines.length, b.lines.length, [byKey(a.outlines, b.outlines)]);
    const partner = new Int32Array(a.lines.length).fill(-1);
    for (const [at, other] of pairs) partner[at] = other;
    return partner;
  });
  const isShared = (at: number): boolean =>
    others.every(({ contents }, run) => a.contents[at] === contents[partners[run]![at]!]);

  const kept = runs.map(() => new Set<number>());
  let previous = runs.map(() => -1);
  for (let at = 0; at <= a.lines.length && kept[0]!.size < 3 * SAMPLE_LINES; at++) {
    const isEnd = at === a.lines.length;
    if (!isEnd && partners.some((partner) => partner[at] === -1)) continue;
    const next = [at, ...others.map(({ lines }, run) => (isEnd ? lines.length : partners[run]![at]!))];
    const isQuiet = next.every((index, run) => index === previous[run]! + 1) && (isEnd || isShared(at));
    if (at < SAMPLE_LINES || !isQuiet) {
      [a, ...others].forEach(({ lines }, run) => {
        const [from, to] = [previous[run]!, next[run]!];
        for (const line of lines.slice(Math.max(from, 0), Math.min(to, from + SAMPLE_LINES)))
          kept[run]!.add(line);
        kept[run]!.add(lines[to] ?? 0);
      });
    }
    previous = next;
  }
  return runs.map((run, at) => keepLines(run, (line) => kept[at]!.has(line)));
}

/** A hash of the run's stable form, which is never held whole. */
export function digestOf(run: Run, options: RedactOptions): string {
  const hash = createHash('sha256');
  redactWhole(run.input, { ...optionsFor(run, options), asText: true }, (line) =>
    hash.update(`${line as string}\n`),
  );
  return hash.digest('hex');
}

const SAMPLE_LINES = 5000;
const NEWLINE = 10;

/** For each event: its line, a checksum of it, and one that leaves out likely noise. */
interface Fingerprints {
  lines: number[];
  contents: number[];
  outlines: number[];
}

function fingerprintsOf(run: Run, options: RedactOptions): Fingerprints {
  const prints: Fingerprints = { lines: [], contents: [], outlines: [] };
  redactWhole(run.input, { ...optionsFor(run, options), asText: true }, (text, line) => {
    prints.lines.push(line);
    prints.contents.push(crc32(withoutNumbers(text as string)) | 0);
    prints.outlines.push(crc32(withoutNoise(text as string)) | 0);
  });
  return prints;
}

function countLines(bytes: Buffer): number {
  let count = 0;
  for (let at = -1; (at = bytes.indexOf(NEWLINE, at + 1)) !== -1;) count++;
  return count;
}

/** The other lines are left blank, so that each line keeps its number. */
function keepLines(run: Run, isKept: (line: number) => boolean): Run {
  const bytes = run.input as Buffer;
  const pieces: Buffer[] = [];
  let blanks = 0;
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    if (isKept(line)) {
      pieces.push(Buffer.alloc(blanks, NEWLINE), bytes.subarray(start, end));
      blanks = 0;
    } else blanks++;
    start = end;
  }
  return { ...run, input: Buffer.concat(pieces) };
}
