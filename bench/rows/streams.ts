import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { diffLines } from 'diff';
import { diffNdjson, formatRedactedNdjson, redactNdjsonStream } from 'inkproof/ndjson';
import type { Row } from '../row.js';
import {
  agentEvents,
  chunksOf,
  INSTALL_DIR,
  noisyEvents,
  type Producer,
  smallEvents,
} from '../streams/events.js';
import { mapLines, redactByRegexWalk } from '../streams/peer.js';

const CLI = [process.execPath, fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))];
const OPTIONS = { installDir: INSTALL_DIR };
const REGEX_WALK = 'parse, regex walk, fast-json-stable-stringify';
const PRODUCERS: [string, Producer][] = [
  ['small events', smallEvents],
  ['agent events', agentEvents],
];

export const rows: Row[] = [
  ...PRODUCERS.map(([name, producer]) => redactRow(`Redact 10 MB of ${name}`, producer, { bytes: 1e7 }, 3)),
  ...PRODUCERS.map(([name, producer]) =>
    redactRow(`Redact 40 ${name}, as in one test`, producer, { count: 40 }, 1.5),
  ),
  ...PRODUCERS.map(([name, producer]): Row => ({
    name: `inkproof redact, 40 MB of ${name}`,
    peer: 'jq -cS .',
    target: 2,
    prepare(scratch) {
      const file = record(join(scratch, 'run.ndjson'), producer(1), { bytes: 4e7 });
      return {
        ours: { argv: [...CLI, 'redact', file, '--path', `INSTALL_DIR=${INSTALL_DIR}`] },
        peer: { argv: ['jq', '-cS', '.', file] },
      };
    },
  })),
  {
    name: 'inkproof redact, 1 GB of test-runner events',
    prepare(scratch) {
      const file = record(join(scratch, 'run.ndjson'), noisyEvents(1), { bytes: 1e9 });
      return { ours: { argv: [...CLI, 'redact', file] } };
    },
  },
  {
    name: 'Diff two streams of 100,000 events, 100 of them changed',
    peer: `${REGEX_WALK}, diffLines`,
    prepare() {
      const a = textOf(smallEvents(1), { count: 100_000 });
      const b = textOf(smallEvents(2), { count: 100_000 }).replace(
        /(module7|module257)\.ts","runId/g,
        '$1.js","runId',
      );
      return {
        ours: () => diffNdjson(a, b, OPTIONS),
        peer: () => diffLines(redactByRegexWalk(a, INSTALL_DIR), redactByRegexWalk(b, INSTALL_DIR)),
      };
    },
  },
  {
    name: 'Diff two streams of 100,000 events that share nothing',
    prepare() {
      const [a, b] = [smallEvents(1), noisyEvents(1)].map((events) => textOf(events, { count: 100_000 }));
      return { ours: () => diffNdjson(a!, b!, OPTIONS) };
    },
  },
  ...[10, 100].map((megabytes): Row => ({
    name: `inkproof learn, two runs of ${megabytes / 2} MB`,
    prepare(scratch) {
      const runs = [1, 2].map((seed) =>
        record(join(scratch, `${seed}.ndjson`), noisyEvents(seed), { count: megabytes * 3600 }),
      );
      return { ours: { argv: [...CLI, 'learn', ...runs] } };
    },
  })),
];

type Size = Parameters<typeof chunksOf>[1];

function redactRow(name: string, producer: Producer, size: Size, target?: number): Row {
  return {
    name,
    peer: REGEX_WALK,
    floor: 'JSON.parse and JSON.stringify',
    target,
    prepare() {
      const text = textOf(producer(1), size);
      // Measuring the bytes makes the engine finish joining each result.
      return {
        ours: () => Buffer.byteLength(formatRedactedNdjson(redactNdjsonStream(text, OPTIONS))),
        peer: () => Buffer.byteLength(redactByRegexWalk(text, INSTALL_DIR)),
        floor: () => Buffer.byteLength(mapLines(text, (line) => JSON.stringify(JSON.parse(line)))),
      };
    },
  };
}

function textOf(events: ReturnType<Producer>, size: Size): string {
  return [...chunksOf(events, size)].join('');
}

function record(file: string, events: ReturnType<Producer>, size: Size): string {
  const descriptor = openSync(file, 'w');
  for (const chunk of chunksOf(events, size)) writeSync(descriptor, chunk);
  closeSync(descriptor);
  return file;
}
