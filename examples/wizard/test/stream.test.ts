import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatRedactedNdjson, redactNdjsonStream } from 'inkproof';
import { runCli } from 'inkproof/process';
import { expect, test } from 'vitest';

const cli = join(import.meta.dirname, '../dist/cli.js');

test('20 runs in different temp folders redact to the same bytes', async () => {
  const [raw, stable] = [new Set<string>(), new Set<string>()];
  for (let run = 1; run <= 20; run++) {
    const folder = 'x'.repeat(run);
    const { stdout, sandbox } = await runCli('node', [cli, '--agent', '--install-dir', folder]);
    raw.add(stdout);
    stable.add(formatRedactedNdjson(redactNdjsonStream(stdout, { installDir: sandbox!.path(folder) })));
  }
  expect([raw.size, stable.size]).toEqual([20, 1]);
  expect([...stable][0]).toBe(
    readFileSync(join(import.meta.dirname, '../../../contracts/wizard/happy-path.ndjson'), 'utf8').replaceAll(
      '\r',
      '',
    ),
  );
});
