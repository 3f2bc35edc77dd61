import { startMockServer } from 'inkproof/scenario';
import { expect, test } from 'vitest';
import { options, sendRequests } from './fixtures/requests.mjs';

test('a cassette that 0.1.0 wrote replays, with the values of this run', async () => {
  const cassette = new URL('fixtures/v1/cassette/requests.json', import.meta.url);
  const { url } = await startMockServer({ cassette, ...options('/srv/other') });
  const { replies, id, call, folder } = await sendRequests(url, '/srv/other', 'dummy');
  expect(replies).toEqual([
    JSON.stringify({
      id,
      call,
      file: '/srv/other/a.ts',
      out: `${folder}/b.ts`,
      here: `${process.cwd()}/c.ts`,
    }),
    ...'1 2 3 4 5 7 6'.split(' '),
    'event: done\ndata: {"ok":true}\n\n',
    `${url}/next`,
  ]);
});
