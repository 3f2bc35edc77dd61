import { performance } from 'node:perf_hooks';
import { host, hostProcess } from '../../host/runners/host.js';

// Not imported, because Jest fixes a module's named exports at its first import, and ours must be in by then.
export const timers = process.getBuiltinModule('node:timers');
export const timerPromises = process.getBuiltinModule('node:timers/promises');

// Taken at import, before a screen's clock or a test's fake timers can replace them.
export const {
  setTimeout: realSetTimeout,
  clearTimeout: realClearTimeout,
  setImmediate: realSetImmediate,
  clearImmediate: realClearImmediate,
} = timers;
export const { queueMicrotask: realQueueMicrotask } = host;
// oxlint-disable-next-line typescript/unbound-method
export const { nextTick: realNextTick } = hostProcess;
export const RealDate: DateConstructor = Date;
export const realNow: () => number = performance.now.bind(performance);

/** How long, in real milliseconds, to expect an answer where nothing says whether one will come. */
export const GRACE = 1000;
