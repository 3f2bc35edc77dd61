// The entry of a warm worker. For each test file it loads vitest's own worker entry afresh, and afterwards
// forgets all that was loaded. So it knows nothing of vitest, and each file gets a vitest of its own.
import { pathToFileURL } from 'node:url';
import { parentPort } from 'node:worker_threads';
import type { Reset } from './reset.js';

/** `load` asks for vitest's entry to be loaded, and `reset` for the last file to be forgotten. */
export type Order = { inkproof: 'load'; entry: string } | { inkproof: 'reset' } | { inkproof: 'check' };

/** With a `refusal`, the worker cannot take another file. */
export interface Answer {
  inkproof: 'answer';
  refusal: string | undefined;
}

const channel = (parentPort ?? process) as NodeJS.EventEmitter;
const post = parentPort ? parentPort.postMessage.bind(parentPort) : process.send!.bind(process);
let reset: Promise<Reset> | undefined;

async function obey(order: Order): Promise<string | undefined> {
  if (order.inkproof !== 'load') {
    const ready = await reset!;
    return order.inkproof === 'reset' ? ready.run() : ready.findChangedFile();
  }
  process.argv[1] = order.entry;
  // A Node that lacks what a reset needs still runs one file, as a fresh worker would.
  await (reset ??= import('./reset.js').then(({ Reset }) => new Reset())).catch(() => {});
  await import(pathToFileURL(order.entry).href);
  return undefined;
}

function onMessage(message: Partial<Order> | undefined): void {
  if (!message?.inkproof) return;
  void obey(message as Order)
    .catch((error: Error) => error.stack ?? String(error))
    .then((refusal) => post({ inkproof: 'answer', refusal } satisfies Answer));
}

// vitest removes every listener for messages as it stops, and then the process would end.
const removeAllListeners = channel.removeAllListeners.bind(channel);
channel.removeAllListeners = (...event): NodeJS.EventEmitter => {
  removeAllListeners(...event);
  return channel.off('message', onMessage).on('message', onMessage);
};
channel.on('message', onMessage);
