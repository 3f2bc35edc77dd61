import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { faults } from '../../test/explore/apps/deploy.js';
import type { Command, Row } from '../row.js';

const root = join(import.meta.dirname, '../..');
const peerFolder = join(root, 'bench/peers/bombadil');
const bombadil = join(
  peerFolder,
  `node_modules/@antithesishq/bombadil/binaries/bombadil-${process.platform}-${process.arch}`,
);
/** The peer is stopped after this many seconds, so a ratio against that time is a lower bound. */
const CAP = 10;

const crashes = Object.entries(faults).flatMap(([fault, { kind }]) => (kind === 'crash' ? fault : []));

export const rows: Row[] = [
  {
    name: 'Explore the sound deploy tool at two sizes, whole process (aim 10 s)',
    rounds: 3,
    prepare(scratch) {
      writeApp(scratch);
      return { ours: exploring(scratch, 'await explore(create, { sizes: [[80, 24], [40, 24]] });') };
    },
  },
  ...crashes.map((fault): Row => ({
    name: `Find the crash ${fault}, whole process`,
    peer: `Bombadil with hand-picked keys, stopped at ${CAP} s`,
    target: 5,
    rounds: 3,
    skipsMemory: true,
    prepare(scratch) {
      writeApp(scratch, fault);
      const search = `const { findings } = await explore(create, { bail: true }).catch((error) => error);
        if (findings?.[0].kind !== 'crash') throw new Error('No crash was found.');`;
      return { ours: exploring(scratch, search), peer: fuzzing(scratch) };
    },
  })),
];

/** Both sides run the same JavaScript, so that neither pays for a compiler. */
function writeApp(scratch: string, fault?: string): void {
  buildSync({
    stdin: {
      contents: `import { App } from './deploy.tsx'; export const create = () => <App fault={${JSON.stringify(fault)}} />;`,
      resolveDir: join(root, 'test/explore/apps'),
      loader: 'tsx',
    },
    bundle: true,
    packages: 'external',
    format: 'esm',
    jsx: 'automatic',
    outfile: join(scratch, 'app.mjs'),
  });
  symlinkSync(join(root, 'node_modules'), join(scratch, 'node_modules'));
}

function exploring(scratch: string, statements: string): Command {
  const script = join(scratch, 'explore.mjs');
  const entry = (name: string): string => JSON.stringify(import.meta.resolve(name));
  writeFileSync(
    script,
    `await import(${entry('inkproof/register')});
    const { explore } = await import(${entry('inkproof')});
    const { create } = await import('./app.mjs');
    ${statements}`,
  );
  return { argv: [process.execPath, script] };
}

/** The keys that the six crashes need, and none that quits. Enter is the most common, since it leads deeper. */
const specification = `import { weighted } from '@antithesishq/bombadil/terminal';
  export { exitSuccess } from '@antithesishq/bombadil/terminal/defaults/properties';
  const keys = [[4, '\\r'], [2, '\\x1b[B'], [1, '\\x1b[A'], [2, '\\x1b'], [1, 'd'], [1, 'r'], [1, 'x'.repeat(20)]];
  export const press = weighted(keys.map(([weight, Literal]) => [weight, { TypeText: { CharSet: [{ Literal }] } }]));`;

function fuzzing(scratch: string): () => void {
  if (!existsSync(bombadil))
    execFileSync('npm', ['ci', '--no-audit', '--no-fund'], { cwd: peerFolder, stdio: 'pipe' });
  writeFileSync(join(scratch, 'specification.ts'), specification);
  writeFileSync(
    join(scratch, 'main.mjs'),
    `import { render } from 'ink';
    import { create } from './app.mjs';
    await render(create()).waitUntilExit();`,
  );
  const options =
    '--specification specification.ts --exit-on-violation --columns 80 --rows 24 --output-path trace --output-path-overwrite';
  return () => {
    // A run also ends when the app exits in good order, and then the next one starts.
    for (const end = performance.now() + CAP * 1000; performance.now() < end;) {
      const limit = `${Math.ceil((end - performance.now()) / 1000)}s`;
      const { status, stdout, stderr } = spawnSync(
        bombadil,
        [
          'terminal',
          'test',
          ...options.split(' '),
          '--time-limit',
          limit,
          '--',
          process.execPath,
          'main.mjs',
        ],
        // In CI, Ink would stop repainting.
        {
          cwd: scratch,
          env: { PATH: process.env['PATH'], NODE_ENV: 'production' },
          encoding: 'utf8',
          maxBuffer: Infinity,
        },
      );
      if (status === 0) continue;
      if (`${stdout}${stderr}`.includes('exitSuccess')) return;
      throw new Error(`Bombadil exited with ${status}:\n${stderr}`);
    }
  };
}
