import { performance } from 'node:perf_hooks';
import timers from 'node:timers';

// Taken at import, before a screen's clock or a test's fake timers can replace them.
export const {
  setTimeout: realSetTimeout,
  clearTimeout: realClearTimeout,
  setImmediate: realSetImmediate,
  clearImmediate: realClearImmediate,
} = timers;
export const RealDate: DateConstructor = Date;
export const realNow: () => number = performance.now.bind(performance);
