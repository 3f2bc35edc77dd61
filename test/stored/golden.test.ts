import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assertMatchesGolden } from 'inkproof/assert';
import { expect, test } from 'vitest';
import { createFolder } from '../project.js';
import { jobs } from './fixtures/v1/golden/jobs.js';

const stored = (name) => readFileSync(join(import.meta.dirname, `fixtures/v1/golden/${name}.ndjson`), 'utf8');

test.for(Object.keys(jobs))(
  'the %s golden of 0.1.0 matches each run, and -u leaves it alone',
  async (name) => {
    const folder = createFolder({ 'run.ndjson': stored(name) });
    for (const update of ['none', 'all'] as const) {
      for (const { stream, options } of [1, 2].map(jobs[name]))
        await assertMatchesGolden(stream, folder.path('run.ndjson'), { ...options, update });
    }
    expect(folder.read('run.ndjson')).toBe(stored(name));
  },
);

test.for(Object.keys(jobs))('a new golden from one run of the %s job matches another', async (name) => {
  const golden = createFolder().path('run.ndjson');
  const [first, second] = [1, 2].map(jobs[name]);
  await assertMatchesGolden(first.stream, golden, { ...first.options, update: 'new' });
  await expect(
    assertMatchesGolden(second.stream, golden, { ...second.options, update: 'none' }),
  ).resolves.toBeUndefined();
});

test('the goldens hold every placeholder that 0.1.0 could write', () => {
  const found = Object.keys(jobs).flatMap((name) =>
    stored(name).match(/(?<=<)[A-Z_]*[A-Z](?:_(?=\d)|(?=>))/g),
  );
  const kinds = 'TS DURATION ID_ UUID_ PID HOST PORT NUMBER STRING SECRET ANY DUPLICATE_';
  const folders = 'CWD HOME TMP TMP_ INSTALL_DIR SANDBOX PROJECT CACHE';
  expect(found).toEqual(expect.arrayContaining(`${kinds} ${folders}`.split(' ')));
});
