import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism, cpus } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Measurement } from './measure.js';
import type { Row } from './row.js';

// npm run bench [-- TEXT…] runs the rows whose name or file holds one of the texts, and prints a Markdown table.
const filters = process.argv.slice(2).map((text) => text.toLowerCase());
const folder = join(import.meta.dirname, 'rows');
const require = createRequire(import.meta.url);
const versionOf = (name: string, entry: string): string =>
  (require(join(dirname(require.resolve(name)), entry)) as { version: string }).version;

console.log(
  `Node ${process.versions.node}, Ink ${versionOf('ink', '../package.json')}, vitest ${versionOf('vitest/package.json', 'package.json')}, ${availableParallelism()} × ${cpus()[0]?.model}\n`,
);
console.log(
  '| Work | inkproof | Peak memory | Peer | Times as fast | Floor | Times the floor |\n|---|---|---|---|---|---|---|',
);

for (const name of readdirSync(folder)
  .filter((each) => /\.tsx?$/.test(each))
  .sort()) {
  const file = pathToFileURL(join(folder, name)).href;
  const { rows = [] } = (await import(file)) as { rows?: Row[] };
  for (const [index, row] of rows.entries()) {
    if (filters.length > 0 && !filters.some((text) => `${name} ${row.name}`.toLowerCase().includes(text)))
      continue;
    try {
      const script = join(import.meta.dirname, 'measure.ts');
      const output = execFileSync(process.execPath, [...process.execArgv, script, file, String(index)], {
        encoding: 'utf8',
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      console.log(formatRow(row, JSON.parse(output.slice(output.lastIndexOf('\n{'))) as Measurement));
    } catch {
      console.log(`| ${row.name} | failed | | | | | |`);
      process.exitCode = 1;
    }
  }
}

function formatRow(row: Row, { ours, peer, floor, peakBytes }: Measurement): string {
  const aim = row.target === undefined ? '' : ` (aim ${ratio(row.target)})`;
  const cells = [
    row.name,
    time(ours),
    peakBytes ? `${Math.round(peakBytes / 2 ** 20)} MB` : '',
    peer === undefined ? '' : `${row.peer}: ${time(peer)}`,
    peer === undefined ? '' : `**${ratio(peer / ours)}**${aim}`,
    floor === undefined ? '' : `${row.floor}: ${time(floor)}`,
    floor === undefined ? '' : ratio(ours / floor),
  ];
  return `| ${cells.join(' | ')} |`;
}

function time(milliseconds: number): string {
  return milliseconds < 999.5
    ? `${Number(milliseconds.toPrecision(3))} ms`
    : `${Number((milliseconds / 1000).toPrecision(3))} s`;
}

function ratio(value: number): string {
  return `${Number(value.toFixed(value < 10 ? 2 : 0))}×`;
}
