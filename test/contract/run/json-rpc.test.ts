import { expect, test } from 'vitest';
import { createFolder } from '../../project.js';
import { ndjson } from '../streams.js';

/** It asks the client before it saves, under an ID of its own, and exits as soon as its input ends. */
const server = `import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
let asked;
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, result } = JSON.parse(line);
  if (method === 'save') send({ id: (asked = { id, own: randomUUID() }).own, method: 'confirm' });
  else if (method) send({ id, error: { code: -32601, message: 'Method not found' } });
  else if (id === asked.own || id === 'recorded') send({ id: asked.id, result: { saved: result.yes } });
}
process.exit();`;

const scenario = `
scenarios:
  session:
    run: [node, server.mjs]
    golden: session.ndjson
    steps:
      - send: { id: 1, method: save }
      - { whenEvent: { method: confirm }, send: { id: "{event.id}", result: { yes: true } } }
      - { whenEvent: { id: 1 }, send: { id: 2, method: erase } }
      - { whenEvent: { id: 2 }, close: stdin }
`;

test("a JSON-RPC server's contract is inferred, and then guards it", async () => {
  const project = createFolder({
    'server.mjs': server,
    'scenario.yaml': scenario,
    'requests.ndjson': ndjson(
      { id: 1, method: 'save' },
      { id: 'recorded', result: { yes: true } },
      { id: 2, method: 'erase' },
    ),
  });
  const { status, stdout } = await project.run(`set -eo pipefail
    node server.mjs < requests.ndjson | inkproof infer - --name rpc | cat - scenario.yaml > rpc.contract.yaml
    inkproof check rpc.contract.yaml -u`);
  expect([status, stdout]).toEqual([0, expect.stringContaining('The contract holds for 3 events.')]);

  const checkWith = async (before, after) => {
    project.write({ 'server.mjs': server.replace(before, after) });
    const run = await project.run('inkproof check rpc.contract.yaml --format json');
    return [run.status, JSON.parse(run.stdout).findings.find(({ severity }) => severity === 'error')];
  };
  expect(await checkWith('', '')).toEqual([0, undefined]);
  expect(await checkWith('saved:', 'stored:')).toMatchObject([
    1,
    { rule: 'schema/required', event: 'result', path: 'result.saved' },
  ]);
  expect(await checkWith('-32601', '-32600')).toMatchObject([1, { path: 'error.code' }]);
  expect(
    await checkWith('else if (method) send', 'else if (method) break; else if (method) send'),
  ).toMatchObject([1, { rule: 'scenario/step' }]);
});
