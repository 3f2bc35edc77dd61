import type { ChildProcess } from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import type { Overrides } from '../../host/overrides.js';
import { ChildTerminal } from './child-terminal.js';
import { currentScope, lasting, outsideScope, type Scope } from './scope.js';

type AnyFunction = (...args: unknown[]) => unknown;
interface Options {
  stdio?: unknown;
  input?: unknown;
}

const childProcess = process.getBuiltinModule('node:child_process');
const streamNames = ['stdin', 'stdout', 'stderr'] as const;
const terminals = new WeakMap<Scope, ChildTerminal>();

/** Gives the screen, and not the test runner's terminal, to a child process that inherits the app's streams. */
export function overrideChildren(overrides: Overrides): void {
  // `spawn`, `fork` and `exec` all end here, even through a reference that is older than inkproof.
  overrides.wrap(
    childProcess.ChildProcess.prototype as unknown as { spawn: AnyFunction },
    'spawn',
    spawnHandler,
  );
}

/** `undefined` if the caller is no app, or the child shares no stream with it. `input` replaces a shared stdin. */
function redirect(
  given: unknown,
  input: string,
): { stdio: unknown[]; terminal: ChildTerminal; sharesInput: boolean } | undefined {
  const scope = currentScope();
  const app = scope?.app;
  const entries: unknown = given === 'inherit' ? [0, 1, 2] : given;
  if (!app || !Array.isArray(entries)) return undefined;
  const shared = entries.map((entry: unknown, index) =>
    streamNames.find(
      (name, fd) =>
        (entry === 'inherit' ? index : entry) === fd ||
        entry === app[name] ||
        (typeof entry === 'object' && entry === outsideScope(() => process[name])),
    ),
  );
  if (!shared.some(Boolean)) return undefined;
  const terminal = terminals.get(scope) ?? new ChildTerminal(scope, app);
  terminals.set(scope, terminal);
  const stdio = entries.map((entry: unknown, index) => {
    if (!shared[index]) return entry;
    return index === 0 ? input : terminal.output;
  });
  return { stdio, terminal, sharesInput: shared[0] !== undefined };
}

const spawnHandler: ProxyHandler<AnyFunction> = {
  apply(outer, child: ChildProcess, [options]: [Options | undefined]) {
    const redirected = redirect(options?.stdio, 'pipe');
    if (!redirected) return outer.call(child, options);
    const { stdio, terminal, sharesInput } = redirected;
    const result = outer.call(child, { ...options, stdio });
    terminal.follow(child);
    if (sharesInput) terminal.lendKeyboard(child);
    return result;
  },
};

const syncHandler: ProxyHandler<AnyFunction> = {
  apply(outer, self, args: (Options | undefined)[]) {
    const options = args.find((each) => each?.stdio);
    // The test cannot press a key while the app blocks its thread, so the child reads the end of its input.
    const redirected = redirect(options?.stdio, options?.input ? 'pipe' : 'ignore');
    if (!redirected) return outer.apply(self, args);
    try {
      return outer.apply(self, args.with(args.indexOf(options), { ...options, stdio: redirected.stdio }));
    } finally {
      redirected.terminal.showAll();
    }
  },
};

// The synchronous functions have no common method to wrap, as `ChildProcess.prototype.spawn` is for the others. Apps
// import them by name as they load, so they are wrapped now and for good.
for (const name of ['spawnSync', 'execSync', 'execFileSync'])
  lasting.wrap(childProcess as unknown as Record<string, AnyFunction>, name, syncHandler);
syncBuiltinESMExports();
