import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkStream, compareContracts, inferContract, loadContract } from 'inkproof/contract';
import { expect, test } from 'vitest';

const folder = join(import.meta.dirname, 'fixtures/v1/contract');

test.each([
  [
    'two-origins',
    ['compiler-artifact', 'build-finished', 'suite/started', 'test/started', 'test/ok', 'suite/ok'],
  ],
  ['subtypes', ['system/init', 'log', 'result/success']],
  ['slashes', ['session/new', 'session/update/chunk', 'done']],
  ['logger', ['started/info', 'stopped', 'warn']],
  ['stars', ['select *', 'commit']],
  ['no-names', ['line']],
])('the contract that the first release inferred for %s still accepts it', (name, eventNames) => {
  const contract = loadContract(join(folder, `${name}.contract.yaml`));
  const stream = readFileSync(join(folder, `${name}.ndjson`));
  expect(checkStream(contract, stream)).toMatchObject({ findings: [], eventNames });
  const today = inferContract(stream, { discriminator: contract.discriminator });
  expect(compareContracts(contract, today).required).not.toBe('major');
});
