import { expect, test } from 'vitest';
import { createProject, runNode } from '../../project.js';

/** The error of a first screen whose effect runs `start`, in a Node that `change` has altered. */
async function errorOf({ change = '', start = '' }) {
  const { folder } = createProject({
    'main.js': `
      import hooks, { AsyncResource } from 'node:async_hooks';
      import crypto from 'node:crypto';
      import { channel } from 'node:diagnostics_channel';
      import { EventEmitter } from 'node:events';
      import { syncBuiltinESMExports } from 'node:module';
      import readline from 'node:readline';
      import timers from 'node:timers';
      import zlib from 'node:zlib';
      import { createElement, useEffect } from 'react';
      const without = (key, create) => (...args) => {
        const made = create(...args);
        delete made[key];
        return made;
      };
      await import('ink');
      ${change};
      syncBuiltinESMExports();
      const { renderScreen } = await import('inkproof');
      const App = () => void useEffect(() => void (${start || 0}), []);
      await renderScreen(createElement(App)).then(() => console.log('no error'), (error) => console.log(error.message));`,
  });
  return (await runNode(['main.js'], { cwd: folder })).stdout;
}

test.for([
  ['process has no function "_getActiveRequests"', { change: 'delete process._getActiveRequests' }],
  [
    'Timeout has no function "_onTimeout"',
    { change: "timers.setTimeout = without('_onTimeout', timers.setTimeout)" },
  ],
  [
    'Immediate has no boolean "_destroyed"',
    {
      change:
        "timers.setImmediate = without('_destroyed', timers.setImmediate); timers.clearImmediate = () => {}",
    },
  ],
  ['readline has no function "triggerEscape"', { change: 'readline.emitKeypressEvents = () => {}' }],
  ['socket handle has no number "bytesRead"', { start: "new AsyncResource('TCPWRAP')" }],
  ['worker handle has no function "hasRef"', { start: "new AsyncResource('WORKER')" }],
  [
    'ChildProcess has no object "_handle"',
    { start: "channel('child_process').publish({ process: new EventEmitter() })" },
  ],
  [
    'ClientRequest has no object "res"',
    { start: "channel('http.client.request.start').publish({ request: {} })" },
  ],
  [
    'fetch request has no boolean "completed"',
    { start: "channel('undici:request:create').publish({ request: {} })" },
  ],
  [
    'zlib handle has no object "buffer"',
    { change: "zlib.deflate = () => new AsyncResource('ZLIB')", start: 'zlib.deflate()' },
  ],
  [
    'crypto job has no function "ondone"',
    {
      change: "crypto.randomBytes = () => new AsyncResource('RANDOMBYTESREQUEST')",
      start: 'crypto.randomBytes()',
    },
  ],
] as const)("a screen fails by name if Node's %s", async ([missing, node]) => {
  expect(await errorOf(node)).toContain(`Node's ${missing}.`);
});

test('a runtime whose hooks report nothing is refused', async () => {
  const change = 'hooks.createHook = () => ({ enable() { return this; }, disable() {} })';
  expect(await errorOf({ change })).toContain("renderScreen cannot wait for an app's I/O under this runtime");
});
