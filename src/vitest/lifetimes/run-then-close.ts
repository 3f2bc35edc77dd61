import { Lifetime, type TestOutcome } from '../../host/lifetime.js';

/** Runs a test, a file or a fixture, then closes what it left open. */
export async function runThenClose(
  run: () => unknown,
  outcome: () => TestOutcome,
  lifetime: Lifetime = new Lifetime(),
): Promise<void> {
  try {
    await lifetime.run(run);
  } catch (error) {
    await lifetime.end({ ...outcome(), failed: true }).catch((another: unknown) => {
      throw new AggregateError([error, another]);
    });
    throw error;
  }
  await lifetime.end(outcome());
}
