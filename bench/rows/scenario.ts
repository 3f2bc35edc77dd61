import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { Agent, createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { type MockServer, startMockServer } from 'inkproof/scenario';
import type { Row } from '../row.js';

export const rows: Row[] = [
  againstBareServer('Cassette replay, 500 requests of 200 bytes', 1),
  againstBareServer('Cassette replay, 500 requests of 4 KB', 40),
  {
    name: 'Cassette replay, 500 requests from 1,000 entries',
    peer: 'the same from 10 entries',
    target: 1,
    async prepare(scratch) {
      const [large, small] = [await replay(scratch, 1000, 1), await replay(scratch, 10, 1)];
      return {
        ours: client(large.url, 1000, 1),
        peer: client(small.url, 10, 1),
        close: () => Promise.all([large.close(), small.close()]),
      };
    },
  },
];

function againstBareServer(name: string, messages: number): Row {
  return {
    name,
    floor: 'node:http, reading the request and sending a fixed reply',
    async prepare(scratch) {
      const server = await replay(scratch, 10, messages);
      const text = JSON.stringify(answer('<UUID_1>'));
      const bare = createServer((incoming, response) => {
        incoming.resume().on('end', () => response.setHeader('content-type', 'application/json').end(text));
      });
      await once(bare.listen(0, '127.0.0.1'), 'listening');
      return {
        ours: client(server.url, 10, messages),
        floor: client(`http://127.0.0.1:${(bare.address() as AddressInfo).port}`, 10, messages),
        close: () => (bare.close().closeAllConnections(), server.close()),
      };
    },
  };
}

function question(number: number, id: string, messages: number): object {
  const content = `Please review change ${number} and list what could go wrong, with the reason for each.`;
  return {
    model: 'bench',
    id,
    messages: Array.from({ length: messages }, () => ({ role: 'user', content })),
  };
}

function answer(id: string): object {
  return {
    id,
    content: [{ type: 'text', text: 'Nothing stands out. '.repeat(10) }],
    usage: { output_tokens: 40 },
  };
}

function replay(scratch: string, count: number, messages: number): Promise<MockServer> {
  const cassette = join(scratch, `${count}.json`);
  const entries = Array.from({ length: count }, (_, number) => ({
    request: { method: 'POST', path: '/v1/messages', body: question(number, '<UUID_1>', messages) },
    reply: { status: 200, body: answer('<UUID_1>') },
    restore: ['<UUID_1>'],
  }));
  writeFileSync(cassette, JSON.stringify({ cassette: 1, entries }));
  return startMockServer({ cassette });
}

/** The lightest client that Node has, so that little hides the server's share. Every request has a new UUID. */
function client(url: string, entries: number, messages: number): () => Promise<void> {
  const agent = new Agent({ keepAlive: true });
  return async () => {
    for (let index = 0; index < 500; index++) {
      await new Promise((resolve, reject) => {
        request(`${url}/v1/messages`, { method: 'POST', agent }, (response) =>
          response.resume().on('end', resolve),
        )
          .on('error', reject)
          .end(JSON.stringify(question((index * 7) % entries, randomUUID(), messages)));
      });
    }
  };
}
