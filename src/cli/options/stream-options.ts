import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { isatty } from 'node:tty';
import { type Command, InvalidArgumentError } from 'commander';
import { InputError } from '../../messages/input-error.js';
import { type Preset, PRESETS } from '../../ndjson/redact/presets.js';
import type { RedactOptions } from '../../ndjson/redact/redact.js';
import { parseRules, type Rules } from '../../ndjson/redact/rules.js';

export interface StreamFlags {
  path?: Record<string, string[]>;
  rules?: string;
  preset?: Preset[];
  cwd?: string;
  home?: string;
  tmp?: string;
  textLines?: boolean;
}

/** The options of every command that redacts. */
export function addStreamOptions(command: Command): Command {
  return command
    .option('--path <NAME=DIR>', 'show DIR as <NAME>; may be repeated', collectPath)
    .option('--rules <file>', 'YAML or JSON rules, on top of the defaults')
    .option('--preset <name>', `${Object.keys(PRESETS).join(', ')}; may be repeated`, collectPresets)
    .option('--cwd <dir>', "the producer's working folder (default: this one)")
    .option('--home <dir>', "the producer's home folder (default: yours)")
    .option('--tmp <dir>', "the producer's temp folder (default: this system's)")
    .option('--text-lines', 'keep lines that are not JSON as {"$text": …} events');
}

export async function redactOptionsFrom(flags: StreamFlags): Promise<RedactOptions> {
  const { path: paths, preset: presets, cwd, home, tmp, textLines } = flags;
  const rules = flags.rules === undefined ? undefined : await loadRules(flags.rules);
  return { paths, rules, presets, cwd, home, tmp, textLines };
}

/** How messages name each stream. */
export function namesOf(streams: readonly string[]): string[] {
  if (streams.filter((stream) => stream === '-').length > 1) {
    throw new InputError('only one stream can come from standard input.');
  }
  return streams.map((stream) => (stream === '-' ? 'standard input' : stream));
}

/** A file's bytes, or standard input's for `-`. Long work shows its progress on a terminal. */
export async function* readStream(file: string, showsProgress = isatty(2)): AsyncGenerator<Buffer, void> {
  if (file === '-' && process.stdin.isTTY) {
    throw new InputError('name a stream, or pipe one to standard input. See --help.');
  }
  const size = file === '-' ? 0 : sizeOf(file);
  const source = file === '-' ? process.stdin : readBlocks(file);
  let read = 0;
  let nextReport = performance.now() + 500;
  let isShown = false;
  const show = (text: string): void => {
    process.stderr.write(`\r\x1b[K${text}`);
    isShown = text !== '';
  };
  try {
    for await (const chunk of source as AsyncIterable<Buffer> | Iterable<Buffer>) {
      yield chunk;
      read += chunk.length;
      if (read < 1e7 || !showsProgress || performance.now() < nextReport) continue;
      show(`Read ${Math.round(read / 1e6)}${size > 0 ? ` of ${Math.round(size / 1e6)}` : ''} MB`);
      nextReport = performance.now() + 200;
    }
  } finally {
    if (isShown) show('');
  }
}

/** Reads a file from its start again. There is no way to do that for standard input or a named pipe. */
export function rereadOf(file: string): (() => Iterable<Buffer>) | undefined {
  return file !== '-' && !file.startsWith('/dev/') && sizeOf(file) > 0 && statSync(file).isFile()
    ? () => readBlocks(file)
    : undefined;
}

/** `readStream`, for a command that needs all of it at once. */
export async function readWhole(file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of readStream(file)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/**
 * Reads synchronously. A read stream would wait on the thread pool for each block, and the command has no other work
 * to do.
 */
function* readBlocks(file: string): Generator<Buffer, void> {
  const descriptor = openSync(file, 'r');
  try {
    for (;;) {
      const block = Buffer.allocUnsafe(1 << 17);
      const size = readSync(descriptor, block);
      if (size === 0) return;
      yield block.subarray(0, size);
    }
  } finally {
    closeSync(descriptor);
  }
}

function collectPath(pair: string, earlier: StreamFlags['path'] = {}): StreamFlags['path'] {
  const [, name, folder] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
  if (!name || !folder) throw new InvalidArgumentError('Write NAME=DIR, as in CACHE=/var/cache/app.');
  return { ...earlier, [name]: [...(earlier[name] ?? []), folder] };
}

function collectPresets(names: string, earlier: string[] = []): string[] {
  return [...earlier, ...names.split(',')];
}

async function loadRules(file: string): Promise<Rules> {
  sizeOf(file);
  const { parseYaml } = await import('../../json/yaml.js');
  const document = parseYaml(readFileSync(file, 'utf8'), file);
  return parseRules(document.value, (path) => document.locate(path));
}

function sizeOf(file: string): number {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new InputError('there is no such file.', { file });
  if (stats.isDirectory()) throw new InputError('this is a folder, not a file.', { file });
  return stats.size;
}
