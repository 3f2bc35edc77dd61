import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Command, Contenders, Row } from '../row.js';
import { type AppKind, writeApp } from '../suite/app.js';

const vitest = join(import.meta.dirname, '../../node_modules/vitest/vitest.mjs');
const PLAIN = 'vitest, ink-testing-library';
const TUNED = 'with threads, both cores, caches and Ink pre-bundled';

/** Everything that configuration alone can do for the peer, short of giving up isolation. */
const tuned = {
  maxWorkers: availableParallelism(),
  pool: 'threads',
  // vitest 5 has this cache on by default.
  experimental: { fsModuleCache: true },
  // Without a size, Ink 8 starts `tput` for each frame of ink-testing-library's.
  env: { COLUMNS: '100', LINES: '24' },
  deps: {
    optimizer: {
      ssr: { enabled: true, include: ['ink', 'ink-testing-library'], exclude: ['react-devtools-core'] },
    },
  },
};

/** Written, and run once to store its snapshots. */
function suite(scratch: string, kind: AppKind): Command & { cwd: string } {
  const cwd = writeApp(join(scratch, kind.tool), kind);
  execFileSync(process.execPath, [vitest, 'run', '-u'], { cwd, stdio: 'pipe' });
  return { argv: [process.execPath, vitest, 'run'], cwd };
}

function suiteRow(
  name: string,
  peer: string,
  isHeavy: boolean,
  target: number,
  configs: { ours?: object; peer?: object } = {},
): Row {
  return {
    name: `20-file suite, ${name}`,
    peer,
    target,
    skipsMemory: true,
    prepare: (scratch) => ({
      ours: suite(scratch, { tool: 'inkproof', isHeavy, config: configs.ours ?? {} }),
      peer: suite(scratch, { tool: 'peer', isHeavy, config: configs.peer ?? {} }),
    }),
  };
}

function cold({ argv, cwd }: Command & { cwd: string }): () => void {
  return () => {
    for (const cache of ['.cache', '.vite', '.vitest-cache'])
      rmSync(join(cwd, 'node_modules', cache), { recursive: true, force: true });
    execFileSync(process.execPath, argv.slice(1), { cwd, stdio: 'pipe' });
  };
}

async function watching(cwd: string, children: ChildProcess[]): Promise<() => Promise<void>> {
  const child = spawn(process.execPath, [vitest, 'watch'], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  children.push(child);
  let finished = (): void => {};
  child.stdout.on('data', (chunk) => /PASS.*Waiting for file changes/.test(String(chunk)) && finished());
  const run = (): Promise<void> => new Promise((resolve) => (finished = resolve));
  await run();
  return () => {
    appendFileSync(join(cwd, 'src/Screen7.tsx'), '\n');
    return run();
  };
}

const oneWorker = { maxWorkers: 1 };

export const rows: Row[] = [
  ...[false, true].flatMap((isHeavy) => {
    const app = isHeavy ? 'heavy imports' : 'lean app';
    return [
      suiteRow(app, PLAIN, isHeavy, 4),
      suiteRow(`${app}, one worker each`, PLAIN, isHeavy, 3, { ours: oneWorker, peer: oneWorker }),
      suiteRow(`${app}, against a tuned peer`, TUNED, isHeavy, 2, { peer: tuned }),
    ];
  }),
  {
    name: '20-file suite, lean app, cold',
    peer: PLAIN,
    target: 1,
    skipsMemory: true,
    prepare: (scratch) => ({
      ours: cold(suite(scratch, { tool: 'inkproof', isHeavy: false })),
      peer: cold(suite(scratch, { tool: 'peer', isHeavy: false })),
    }),
  },
  {
    name: 'Watch mode, rerun of one file',
    peer: PLAIN,
    target: 2,
    skipsMemory: true,
    async prepare(scratch): Promise<Contenders> {
      const children: ChildProcess[] = [];
      const ours = await watching(suite(scratch, { tool: 'inkproof', isHeavy: false }).cwd, children);
      const peer = await watching(suite(scratch, { tool: 'peer', isHeavy: false }).cwd, children);
      return { ours, peer, close: () => children.forEach((child) => child.kill()) };
    },
  },
];
