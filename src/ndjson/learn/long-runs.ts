import { createHash } from 'node:crypto';
import { type NdjsonInput, redactWhole, type RedactOptions } from '../redact.js';

export interface Run {
  file: string;
  input: NdjsonInput;
}

/** The runs with their middle lines left blank, if they are long and their lines correspond one to one. */
export function sampleLongRuns(runs: readonly Run[]): Run[] | undefined {
  if (!runs.every(({ input }) => Buffer.isBuffer(input))) return undefined;
  const lineEnds = runs.map(({ input }) => findNewlines(input as Buffer));
  const count = lineEnds[0]!.length;
  if (count <= 2 * LINES_AT_EACH_END || lineEnds.some(({ length }) => length !== count)) return undefined;
  return runs.map(({ file, input }, at) => {
    const [bytes, ends] = [input as Buffer, lineEnds[at]!];
    const blanks = Buffer.alloc(count - 2 * LINES_AT_EACH_END, '\n');
    const [head, tail] = [
      bytes.subarray(0, ends[LINES_AT_EACH_END]),
      bytes.subarray(ends.at(-LINES_AT_EACH_END)),
    ];
    return { file, input: Buffer.concat([head, blanks, tail]) };
  });
}

/** A hash of the run's stable form, which is never held whole. */
export function digestOf({ file, input }: Run, options: RedactOptions): string {
  const hash = createHash('sha256');
  redactWhole(input, { ...options, file, asText: true }, (line) => hash.update(`${line as string}\n`));
  return hash.digest('hex');
}

const LINES_AT_EACH_END = 5000;

function findNewlines(bytes: Buffer): number[] {
  const offsets: number[] = [];
  for (let at = bytes.indexOf(10); at !== -1; at = bytes.indexOf(10, at + 1)) offsets.push(at);
  return offsets;
}
