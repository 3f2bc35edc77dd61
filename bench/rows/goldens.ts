import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { assertMatchesGolden } from 'inkproof/assert';
import type { Contenders, Row } from '../row.js';
import { agentEvents, chunksOf, INSTALL_DIR, type Producer, smallEvents } from '../streams/events.js';
import { redactByRegexWalk } from '../streams/peer.js';

const ROOT = join(import.meta.dirname, '../..');
const REGEX_WALK = 'parse, regex walk, fast-json-stable-stringify';
const STREAMS: [name: string, Producer, count: number, times: number][] = [
  ['40 small events', smallEvents, 40, 100],
  ['40 agent events', agentEvents, 40, 100],
  ['50,000 small events', smallEvents, 50_000, 1],
  ['10,000 agent events', agentEvents, 10_000, 1],
];

export const rows: Row[] = [
  ...STREAMS.map(([name, producer, count, times]): Row => ({
    name: `toMatchNdjson on ${name}${times > 1 ? `, ${times} times` : ''}`,
    peer: `${REGEX_WALK}, toMatchFileSnapshot`,
    target: 3,
    skipsMemory: true,
    async prepare(scratch) {
      await record(scratch, producer, count);
      return inVitest(scratch, times);
    },
  })),
  {
    name: 'assertMatchesGolden on 10,000 agent events',
    peer: `${REGEX_WALK}, read the file`,
    target: 3,
    async prepare(scratch) {
      const run = await record(scratch, agentEvents, 10_000);
      return {
        ours: () =>
          assertMatchesGolden(run, join(scratch, 'golden.ndjson'), {
            installDir: INSTALL_DIR,
            update: 'none',
          }),
        peer: () =>
          redactByRegexWalk(run, INSTALL_DIR) === readFileSync(join(scratch, 'snapshot.ndjson'), 'utf8'),
      };
    },
  },
  {
    name: 'Accept a job of 1,000 agent events, in three runs',
    prepare(scratch) {
      const runs = [1, 2, 3].map((seed) => textOf(agentEvents, seed, 1000));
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

/** Writes a golden and the peer's snapshot from one run, and gives another run. */
async function record(scratch: string, producer: Producer, count: number): Promise<string> {
  const [first, run] = [textOf(producer, 1, count), textOf(producer, 2, count)];
  await assertMatchesGolden(first, join(scratch, 'golden.ndjson'), {
    installDir: INSTALL_DIR,
    update: 'new',
  });
  writeFileSync(join(scratch, 'snapshot.ndjson'), redactByRegexWalk(first, INSTALL_DIR));
  writeFileSync(join(scratch, 'run.ndjson'), run);
  return run;
}

async function inVitest(scratch: string, times: number): Promise<Contenders> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const env = {
    ...process.env,
    CI: '1',
    SCRATCH: scratch,
    PORT: String((server.address() as AddressInfo).port),
  };
  const argv = [join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run'];
  const vitest = spawn(process.execPath, argv, {
    cwd: join(ROOT, 'bench/goldens'),
    env,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exit = once(vitest, 'exit');
  const unlessEnded = async <T>(answer: Promise<T>): Promise<T> =>
    Promise.race([answer, exit.then(() => Promise.reject(new Error('The comparison failed.')))]);
  const [socket] = (await unlessEnded(once(server, 'connection'))) as [Socket];
  server.close();
  const ask = (contender: string) => () => (
    socket.write(`${contender} ${times}\n`),
    unlessEnded(once(socket, 'data'))
  );
  return { ours: ask('ours'), peer: ask('peer'), close: () => (socket.end(), exit) };
}

function textOf(producer: Producer, seed: number, count: number): string {
  return [...chunksOf(producer(seed), { count })].join('');
}
