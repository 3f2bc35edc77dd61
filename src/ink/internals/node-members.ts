import { createHook } from 'node:async_hooks';
import { type Members, requireMembers } from '../../host/members.js';
import {
  realClearImmediate,
  realClearTimeout,
  realSetImmediate,
  realSetTimeout,
} from '../scope/real-time.js';
import { outsideScope } from '../scope/scope.js';

/* Steps wait for I/O by reading private members of Node. One that was renamed would let them return early. */

const internals = {
  process: { function: ['_getActiveRequests'] },
  Timeout: {
    boolean: ['_destroyed'],
    function: ['_onTimeout'],
    number: ['_idleTimeout'],
    object: ['_repeat', '_timerArgs'],
  },
  Immediate: { boolean: ['_destroyed'] },
  readline: { function: ['triggerEscape'] },
  'socket handle': { number: ['bytesRead', 'bytesWritten'], function: ['hasRef'] },
  'worker handle': { function: ['hasRef'] },
  ChildProcess: { object: ['_handle'] },
  ClientRequest: { object: ['res'] },
  'fetch request': { boolean: ['completed', 'aborted'], string: ['method', 'path'] },
  'zlib handle': { object: ['buffer'] },
  'crypto job': { function: ['ondone'] },
} satisfies Record<string, Members>;

type Kind = keyof typeof internals;

/** For the kinds whose members come and go, and so can be checked only on one that is known to be at work. */
const samples: Partial<Record<Kind, () => unknown>> = {
  process: () => process,
  Timeout() {
    const timer = realSetTimeout(String, 1, 'an argument');
    const members = { ...timer };
    realClearTimeout(timer);
    return members;
  },
  Immediate() {
    const immediate = realSetImmediate(() => {});
    realClearImmediate(immediate);
    return immediate;
  },
  // The function is local to `emitKeypressEvents`, so only the source tells its name.
  readline() {
    const source = String(process.getBuiltinModule('node:readline').emitKeypressEvents);
    return source.includes('triggerEscape') ? { triggerEscape() {} } : {};
  },
  'zlib handle': () =>
    resourceOf(/^ZLIB$/, () => process.getBuiltinModule('node:zlib').deflate('a', () => {})),
  'crypto job': () =>
    resourceOf(/REQUEST$/, () => process.getBuiltinModule('node:crypto').randomBytes(1, () => {})),
};

const checked = new Set<Kind>();

/** Throws, by name, if this kind of object lacks a member that is read. Each kind is checked once. */
export function requireInternals(kind: Kind, value?: object): void {
  if (checked.has(kind)) return;
  requireMembers(`Node's ${kind}`, value ?? outsideScope(() => samples[kind]?.()), internals[kind]);
  checked.add(kind);
}

let isIoReported: boolean | undefined;

/**
 * Whether this runtime tells `async_hooks` of its work. Bun has the module, but tells it nothing.
 * A file operation would be a poor sample, because Yarn's Plug'n'Play and many mocks replace `node:fs`.
 */
export function reportsIo(): boolean {
  isIoReported ??= outsideScope(() => resourceOf(/^Immediate$/, samples.Immediate!)) !== undefined;
  return isIoReported;
}

function resourceOf(type: RegExp, start: () => void): object | undefined {
  let found: object | undefined;
  const hook = createHook({
    init(_id, each, _trigger, resource) {
      if (type.test(each)) found ??= resource;
    },
  }).enable();
  try {
    start();
  } finally {
    hook.disable();
  }
  return found;
}
