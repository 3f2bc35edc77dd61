import { createHook } from 'node:async_hooks';
import { Channel } from 'node:diagnostics_channel';
import { statSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { performance } from 'node:perf_hooks';
import { setImmediate } from 'node:timers/promises';
import { getHeapStatistics } from 'node:v8';
import { isMainThread } from 'node:worker_threads';
import { processValues } from '../../host/shared.js';
import { rememberModuleTexts } from '../../ink/internals/node-compiled.js';
import { onBuiltin, watchModules } from '../../ink/internals/node-loader.js';
import {
  clearAllTimers,
  hasWorkUnderWay,
  isStillOpen,
  watchAsyncHooks,
} from '../../ink/internals/node-process.js';
import { Baseline } from './baseline.js';

/**
 * The only modules that stay loaded: the libraries with which Ink measures text and lays it out. They read no
 * variable and keep nothing from one call to the next. In es-toolkit, the files that are named here do, or import one.
 */
const stateless = new RegExp(
  '/node_modules/(yoga-layout|@alcalzone/ansi-tokenize|string-width|get-east-asian-width|emoji-regex|' +
    'es-toolkit(?!.*/(index|compat|toolkit|uniqueId|template\\w*)\\.mjs$))/(?!.*node_modules)',
);

/** Node 20 never frees a module that it has forgotten, so a worker that has grown this large is replaced. */
const MOST_BYTES = 192 * 2 ** 20;

/** Takes a process back to the state that it had when this object was made. */
export class Reset {
  readonly #baseline = new Baseline();
  readonly #variables = { ...process.env };
  readonly #variablesPrototype: object = Object.getPrototypeOf(process.env);
  readonly #folder = process.cwd();
  readonly #mask = process.umask();
  readonly #startedAt = Date.now();
  /** The handles and jobs that the current file has made, each with its type. */
  readonly #resources = new Map<object, string>();
  readonly #channels = new Set<Channel>();
  readonly #files = new Set<string>();
  readonly #stopHooks: () => void;
  readonly #forgetModules: () => string[];

  constructor() {
    // Node makes these on first use, and would never make them again. `fetch` puts its pool on the global object.
    void [process.stdin, process.stdout, process.stderr, Response];
    // Being on the global object before the baseline is taken, this map survives each reset.
    void processValues;
    createHook({
      init: (_id, type, _trigger, resource) =>
        void (passing.has(type) || this.#resources.set(resource, type)),
    }).enable();
    this.#stopHooks = watchAsyncHooks();
    this.#forgetModules = watchModules((url) => stateless.test(url));
    // A file that registers hooks of its own has done damage, and its modules must go through those.
    rememberModuleTexts(() => this.#baseline.damage === undefined);
    const channels = this.#channels;
    // oxlint-disable-next-line typescript/unbound-method
    const { subscribe } = Channel.prototype;
    Channel.prototype.subscribe = function (listener): void {
      channels.add(this);
      subscribe.call(this, listener);
    };

    onBuiltin((exports, id) => this.#baseline.add(exports, `node:${id}`));
    this.#baseline.add(process, 'process');
    this.#baseline.add(globalThis, 'the global object');
    syncBuiltinESMExports();
  }

  /** Undoes what a test file has done. If that cannot be done, it resolves to the reason. */
  async run(): Promise<string | undefined> {
    if (isMainThread) imitateTermination();
    this.#stopHooks();
    clearAllTimers();
    // A handle that is closing needs a turn of the event loop. What still runs after that is left over.
    await setImmediate();
    await setImmediate();
    clearAllTimers();
    this.#baseline.restore();
    syncBuiltinESMExports();
    const reason = this.#baseline.damage ?? this.#findLeftover();
    if (reason) return reason;

    this.#restoreProcess();
    for (const url of this.#forgetModules()) if (url.startsWith('file:')) this.#files.add(witnessOf(url));
    const { used_heap_size: heap, external_memory: external } = getHeapStatistics();
    return heap + external > MOST_BYTES ? 'its worker has grown too large' : undefined;
  }

  /** Node remembers where it has found modules, and what it has read of packages. A change puts the worker out of date. */
  findChangedFile(): string | undefined {
    for (const url of this.#files) {
      const changedAt = statSync(new URL(url), { throwIfNoEntry: false })?.ctimeMs ?? Infinity;
      if (changedAt >= this.#startedAt) return `${url} has changed`;
    }
    return undefined;
  }

  #findLeftover(): string | undefined {
    for (const [resource, type] of this.#resources) {
      // Node keeps pools, caches and timers of its own for the network.
      if (/^(TCP|UDP|GETADDRINFO|QUERYWRAP)/.test(type)) return 'it used the network';
      if (isStillOpen(resource)) return `it left a ${type} open`;
    }
    this.#resources.clear();
    if (hasWorkUnderWay()) return 'it left work under way';
    if (process.stdin.readableFlowing !== null) return 'it read stdin';
    return [...this.#channels].some((channel) => channel.hasSubscribers)
      ? 'it left a diagnostics channel open'
      : undefined;
  }

  #restoreProcess(): void {
    const { env } = process;
    Object.setPrototypeOf(env, this.#variablesPrototype);
    for (const name of Object.keys(env)) if (!Object.hasOwn(this.#variables, name)) delete env[name];
    for (const [name, value] of Object.entries(this.#variables)) if (env[name] !== value) env[name] = value;
    // A thread can change neither of these, and may not try.
    if (process.cwd() !== this.#folder) process.chdir(this.#folder);
    if (process.umask() !== this.#mask) process.umask(this.#mask);
    performance.clearMarks();
    performance.clearMeasures();
  }
}

/** The file whose change makes what Node remembers of a module wrong. It reads a changed module of a package again. */
function witnessOf(url: string): string {
  const folder = /^.*\/node_modules\/(@[^/]+\/)?[^./][^/]*\//.exec(url)?.[0];
  return folder && !stateless.test(url) ? `${folder}package.json` : url;
}

/** The types of async resource that end by themselves, or that are cleared in another way. */
const passing = new Set([
  'PROMISE',
  'Timeout',
  'Immediate',
  'TickObject',
  'Microtask',
  'SIGNALWRAP',
  'FSREQCALLBACK',
  'FSREQPROMISE',
  'WRITEWRAP',
]);

/**
 * vitest ends a fresh process with SIGTERM, on which packages such as signal-exit clean up and then send the signal
 * again. They get to do that here too. A listener that calls `process.exit` ends the worker, which retires it.
 */
function imitateTermination(): void {
  const kill = process.kill.bind(process);
  let signals = 1;
  process.kill = (pid, signal): true => (pid === process.pid ? (signals++, true) : kill(pid, signal));
  for (let sent = 0; sent < Math.min(signals, 10); sent++) process.emit('SIGTERM', 'SIGTERM');
}
