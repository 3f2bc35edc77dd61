import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import 'inkproof/vitest';
import { expect, test } from 'vitest';
import { INSTALL_DIR } from '../streams/events.js';
import { redactByRegexWalk } from '../streams/peer.js';

// A matcher works only inside a test, so this one stays open and makes the comparisons that the row asks for.
test('compare on request', async () => {
  const { PORT, SCRATCH = '' } = process.env;
  const run = readFileSync(join(SCRATCH, 'run.ndjson'), 'utf8');
  const ours = () => expect(run).toMatchNdjson(join(SCRATCH, 'golden.ndjson'), { installDir: INSTALL_DIR });
  const peer = () =>
    expect(redactByRegexWalk(run, INSTALL_DIR)).toMatchFileSnapshot(join(SCRATCH, 'snapshot.ndjson'));
  const socket = connect(Number(PORT), '127.0.0.1');
  for await (const request of createInterface({ input: socket })) {
    const [contender, times] = request.split(' ');
    for (let count = 0; count < Number(times); count++) await (contender === 'ours' ? ours() : peer());
    socket.write('\n');
  }
});
