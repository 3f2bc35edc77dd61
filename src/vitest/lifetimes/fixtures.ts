// vitest sets a file's or a worker's fixture up inside the first test that uses it, and has no hook for
// that. So that what the fixture opens outlives that test, `test.extend` wraps each fixture's function.
import type { RunnerTestCase } from 'vitest';
import { Lifetime, type TestOutcome } from '../../host/lifetime.js';
import { noteLateFailure } from '../run/late-failures.js';
import { runningAttempt } from './attempt.js';
import { runThenClose } from './run-then-close.js';

type Context = { task?: RunnerTestCase };
type Fixture = (context: Context, use: unknown) => unknown;
type CleanUp = () => unknown;
/** The function in `test.extend('name', builder)`, which returns the fixture's value. */
type Builder = (context: Context, tools: { onCleanup(cleanUp: CleanUp): void }) => unknown;

/** Marks a `test` function that is already wrapped. With `isolate: false`, many files share one. */
const MARK = Symbol.for('inkproof.fixtures');

export function giveFixturesLifetimes<Test extends object>(test: Test): Test {
  if (MARK in test) return test;
  Object.defineProperty(test, MARK, { value: true });
  for (const method of ['extend', 'override', 'scoped']) {
    const original: unknown = Reflect.get(test, method);
    if (typeof original !== 'function') continue;
    Reflect.set(test, method, function (this: unknown, ...args: unknown[]) {
      const extended: unknown = Reflect.apply(original, this, wrapArguments(args));
      return typeof extended === 'function' ? giveFixturesLifetimes(extended) : extended;
    });
  }
  return test;
}

let lateFailures: string | undefined;

/** While a test file runs, a fixture that fails to close throws. After it, the failure has to go to this file. */
export function sendFixtureFailuresTo(file: string | undefined): void {
  lateFailures = file;
}

class FixtureLifetime extends Lifetime {
  override async end(outcome: TestOutcome): Promise<void> {
    try {
      await super.end(outcome);
    } catch (error) {
      if (lateFailures === undefined) throw error;
      noteLateFailure(lateFailures, outcome.name, error);
    }
  }
}

function wrapArguments(args: unknown[]): unknown[] {
  const [first] = args;
  if (typeof first === 'string')
    return args.map((each) => (typeof each === 'function' ? wrapBuilder(first, each as Builder) : each));
  const fixtures = Object.entries(first as object).map(([name, value]: [string, unknown]) => {
    if (typeof value === 'function') return [name, wrapFixture(name, value as Fixture)];
    return [name, hasOptions(value) ? value.with(0, wrapFixture(name, value[0])) : value];
  });
  return [Object.fromEntries(fixtures)];
}

/** Whether this is vitest's `[fixture, options]` form. Any other array is the fixture's value. */
function hasOptions(value: unknown): value is Fixture[] & [Fixture] {
  if (!Array.isArray(value) || typeof value[0] !== 'function') return false;
  return ['auto', 'injected', 'scope'].some((option) => option in Object(value[1]));
}

function wrapFixture(name: string, fixture: Fixture): Fixture {
  return showing(fixture, (context, use) =>
    belongsToTest(context)
      ? fixture(context, use)
      : runThenClose(
          () => fixture(context, use),
          () => outcomeOf(name, context),
          new FixtureLifetime(),
        ),
  );
}

function wrapBuilder(name: string, builder: Builder): Builder {
  return showing(builder, async (context, tools) => {
    if (belongsToTest(context)) return builder(context, tools);
    const lifetime = new FixtureLifetime();
    const cleanUps: CleanUp[] = [];
    const close = (): Promise<void> =>
      runThenClose(
        async () => {
          for (const cleanUp of cleanUps) await cleanUp();
        },
        () => outcomeOf(name, context),
        lifetime,
      );
    // vitest takes one clean-up from a fixture, so this one calls the user's.
    tools.onCleanup(close);
    try {
      return await lifetime.run(() =>
        builder(context, { ...tools, onCleanup: (cleanUp) => void cleanUps.push(cleanUp) }),
      );
    } catch (error) {
      await lifetime.end({ ...outcomeOf(name, context), failed: true }).catch(() => {});
      throw error;
    }
  });
}

/**
 * Whether the running test should own what a fixture opens. A file's or a worker's fixture has no `task`, and
 * an automatic fixture may be set up before its test starts.
 */
function belongsToTest({ task }: Context): boolean {
  return task !== undefined && runningAttempt.getStore()?.test === task;
}

function outcomeOf(name: string, { task }: Context): TestOutcome {
  return { name: `fixture "${name}"`, failed: task?.result?.state === 'fail' };
}

/** Makes the wrapper show the original's source, which vitest reads to learn which other fixtures it needs. */
function showing<Wrapped extends (...args: never[]) => unknown>(
  original: Wrapped,
  wrapped: Wrapped,
): Wrapped {
  return Object.assign(wrapped, { toString: () => String(original) });
}
