import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assertMatchesGolden } from 'inkproof/assert';
import type { Row } from '../row.js';
import { agentEvents, chunksOf, INSTALL_DIR, type Producer, smallEvents } from '../streams/events.js';
import { redactByRegexWalk } from '../streams/peer.js';

export const rows: Row[] = [
  matchRow('40 small events', smallEvents, 40),
  matchRow('40 agent events', agentEvents, 40),
  matchRow('50,000 small events', smallEvents, 50_000),
  matchRow('10,000 agent events', agentEvents, 10_000),
  {
    name: 'Accept a job of 10,000 agent events, in three runs',
    prepare(scratch) {
      const runs = [1, 2, 3].map((seed) => textOf(agentEvents, seed, 10_000));
      let count = 0;
      const job = (): string => runs[count++ % runs.length]!;
      return {
        ours: () =>
          assertMatchesGolden(job, join(scratch, `${count}.ndjson`), {
            installDir: INSTALL_DIR,
            update: 'new',
          }),
      };
    },
  },
];

function matchRow(subject: string, producer: Producer, count: number): Row {
  return {
    name: `Match ${subject} against their golden, with assertMatchesGolden`,
    peer: 'parse, regex walk, fast-json-stable-stringify, read the file',
    target: 3,
    async prepare(scratch) {
      const [first, run] = [1, 2].map((seed) => textOf(producer, seed, count)) as [string, string];
      const [golden, snapshot] = [join(scratch, 'golden.ndjson'), join(scratch, 'snapshot.ndjson')];
      await assertMatchesGolden(first, golden, { installDir: INSTALL_DIR, update: 'new' });
      writeFileSync(snapshot, redactByRegexWalk(first, INSTALL_DIR));
      return {
        ours: () => assertMatchesGolden(run, golden, { installDir: INSTALL_DIR, update: 'none' }),
        peer: () => redactByRegexWalk(run, INSTALL_DIR) === readFileSync(snapshot, 'utf8'),
      };
    },
  };
}

function textOf(producer: Producer, seed: number, count: number): string {
  return [...chunksOf(producer(seed), { count })].join('');
}
