import { resolve } from 'node:path';
import { writeFileSync } from 'atomically';
import { readOptionalFile } from '../../host/optional-file.js';
import { InputError } from '../../messages/input-error.js';
import { counted } from '../../messages/plural.js';
import { type Cassette, type Entry, FORMAT, formatCassette, readCassette } from './file.js';
import { Lookup } from './lookup.js';
import type { Patterns } from './patterns.js';
import { comparedParts, type Received } from './request.js';

export interface Recorded {
  entries: Entry[];
  requests: Received[];
  /** What the file held when the recording began. */
  textAtStart: string | undefined;
}

/** What the user has to be told about a cassette. */
export interface Note {
  title: string;
  lines: string[];
}

/**
 * Writes a recording. One from an earlier run is replaced. One from this run, as by another test, is added to.
 * Either way, a note lists what the cassette can no longer answer as it did.
 */
export function replaceCassette(
  file: string,
  recorded: Recorded,
  patterns: Patterns,
): { undo: () => void; notes: Note[] } {
  const before = readOptionalFile(file);
  const old = before === undefined ? NONE : readIfSound(file);
  if (
    !recorded.entries.some(succeeded) &&
    old.entries.some(succeeded) &&
    before !== written.get(resolve(file))
  )
    refuse(file, recorded);
  const isOfThisRun =
    old.format === FORMAT && (before === written.get(resolve(file)) || before !== recorded.textAtStart);
  const repeated = askedAgain(old, recorded.requests, patterns);
  if (isOfThisRun && !recorded.entries.some(succeeded) && [...repeated].some(succeeded))
    refuse(file, recorded);

  const others = old.entries.filter((entry) => !repeated.has(entry));
  const text = formatCassette([...(isOfThisRun ? others : []), ...recorded.entries]);
  writeFileSync(file, text);
  written.set(resolve(file), text);

  const answers = new Set(recorded.entries.map(answerOf));
  const lost = isOfThisRun ? [...repeated].filter((entry) => !answers.has(answerOf(entry))) : others;
  const count = counted(lost.length, 'exchange');
  const title = isOfThisRun
    ? `lost ${count} of this run to a later recording of the same request. Give each recording its own cassette`
    : `lost ${count} that this recording did not ask for. If another test needs them, give it its own cassette`;
  const lines = [
    ...new Set(lost.map(({ request }) => patterns.secrets.text(`${request.method} ${request.path}`))),
  ];
  return {
    notes: lost.length > 0 ? [{ title, lines }] : [],
    undo() {
      if (before === undefined || readOptionalFile(file) !== text) return;
      writeFileSync(file, before);
      if (isOfThisRun) written.set(resolve(file), before);
    },
  };
}

/** What this process last wrote to each cassette. */
const written = new Map<string, string>();
const NONE: Cassette = { format: FORMAT, entries: [] };

function readIfSound(file: string): Cassette {
  try {
    return readCassette(file);
  } catch (error) {
    if (error instanceof InputError) return NONE;
    throw error;
  }
}

function askedAgain({ format, entries }: Cassette, requests: Received[], patterns: Patterns): Set<Entry> {
  const lookup = new Lookup(entries, patterns.mayReorder);
  const groups = requests.flatMap((received) => {
    const ruled = patterns.applyRules(comparedParts(received, format));
    return lookup.candidates(ruled).filter(({ pattern }) => patterns.match(pattern, ruled, [], []));
  });
  return new Set([...new Set(groups)].flatMap((group) => group.entries));
}

function refuse(file: string, { entries }: Recorded): never {
  const statuses = [...new Set(entries.map(({ reply }) => reply.status ?? 'nothing'))].join(', ');
  const why = statuses ? `the upstream answered every request with ${statuses}` : 'no request came';
  throw new Error(`${file} was not replaced: ${why}. If that is meant, delete it and record again.`);
}

function succeeded({ reply }: Entry): boolean {
  return reply.status === undefined ? !reply.unfinished : reply.status < 400;
}

/** Headers such as `date` differ each time. */
function answerOf({ request, reply }: Entry): string {
  return JSON.stringify([request.method, request.path, { ...reply, headers: undefined }]);
}
