import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { checkStream, loadContract } from 'inkproof/contract';
import { fromRoot, node } from '../contracts/command.js';
import { type Inputs, writeInputs } from '../contracts/inputs.js';
import type { Command, Row } from '../row.js';

export const rows: Row[] = [
  functionRow('100 lines', 100),
  functionRow('100,000 lines', 100_000),
  matcherRow('200 tests of 100 lines each', 200, 100),
  {
    name: 'inkproof check, 100 lines',
    peer: 'readline and one Ajv oneOf',
    floor: 'node -e 0',
    prepare: (scratch) => ({ ...commands(writeInputs(scratch, 100)), floor: node('-e', '0') }),
  },
  commandRow('100 MB of short events', 360_000),
  commandRow('100 MB of events with long text', 55_000, { textLength: 1500 }),
  {
    name: 'inkproof check, 1 GB of short events (for its memory)',
    prepare: (scratch) => ({ ours: commands(writeInputs(scratch, 3_600_000)).ours }),
  },
];

function functionRow(size: string, lineCount: number): Row {
  return {
    name: `checkStream, ${size}`,
    peer: 'split, parse and one Ajv oneOf',
    floor: 'parsing alone',
    target: 2,
    prepare(scratch) {
      const inputs = writeInputs(scratch, lineCount);
      const text = readFileSync(inputs.stream, 'utf8').trimEnd();
      const contract = loadContract(inputs.contract);
      const accepts = new Ajv({ strict: false }).compile(JSON.parse(readFileSync(inputs.union, 'utf8')));
      return {
        ours: () => mustHold(checkStream(contract, text).ok),
        peer: () => mustHold(text.split('\n').every((line) => accepts(JSON.parse(line)))),
        floor: () => text.split('\n').forEach((line) => JSON.parse(line)),
      };
    },
  };
}

/** The matcher exists only inside vitest, so each contender is a whole run of one test file. */
function matcherRow(size: string, testCount: number, lineCount: number): Row {
  return {
    name: `toSatisfyContract, ${size}`,
    peer: 'expect with one Ajv oneOf',
    floor: 'parsing alone',
    prepare(scratch) {
      writeInputs(scratch, lineCount);
      symlinkSync(fromRoot('node_modules'), join(scratch, 'node_modules'), 'junction');
      const suite = (name: string, setup: string, body: string): Command => {
        const source = `import { readFileSync } from 'node:fs';
          import { expect, test } from 'vitest';
          const text = readFileSync('run.ndjson', 'utf8').trimEnd();
          ${setup}
          for (let index = 0; index < ${testCount}; index++) test('holds', () => { ${body} }, 60_000);`;
        writeFileSync(join(scratch, `${name}.test.js`), source);
        return { ...node(fromRoot('node_modules/vitest/vitest.mjs'), 'run', name), cwd: scratch };
      };
      // As an installed package would be, ours is left to Node and not transformed.
      writeFileSync(
        join(scratch, 'vitest.config.mjs'),
        'export default { test: { server: { deps: { external: [/dist/] } } } };',
      );
      return {
        ours: suite(
          'ours',
          `import ${JSON.stringify(fromRoot('dist/vitest/index.js'))};`,
          `expect(text).toSatisfyContract('app.contract.yaml');`,
        ),
        peer: suite(
          'peer',
          `import { Ajv } from 'ajv'; const accepts = new Ajv({ strict: false }).compile(JSON.parse(readFileSync('union.json', 'utf8')));`,
          `expect(text.split('\\n').every((line) => accepts(JSON.parse(line)))).toBe(true);`,
        ),
        floor: suite('floor', '', `text.split('\\n').forEach((line) => JSON.parse(line));`),
      };
    },
  };
}

function commandRow(size: string, lineCount: number, options = {}): Row {
  return {
    name: `inkproof check, ${size}`,
    peer: 'readline and one Ajv oneOf',
    floor: 'parsing alone',
    target: 2,
    prepare: (scratch) => commands(writeInputs(scratch, lineCount, options)),
  };
}

function commands({ contract, union, stream }: Inputs): Record<'ours' | 'peer' | 'floor', Command> {
  return {
    ours: node(fromRoot('dist/cli/main.js'), 'check', contract, stream),
    peer: node(fromRoot('bench/contracts/readline-ajv.mjs'), union, stream),
    floor: node(fromRoot('bench/contracts/parse-only.mjs'), stream),
  };
}

function mustHold(ok: boolean): void {
  if (!ok) throw new Error('The generated stream should satisfy its contract.');
}
