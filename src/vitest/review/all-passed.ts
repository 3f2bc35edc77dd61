import type { TestModule } from 'vitest/node';

/** In vitest 2.1 a test that never started has no result, so it is not among the skipped ones. */
export function allPassed(module: TestModule): boolean {
  return [...module.children.allTests()].every(
    (test) => test.options.mode === 'todo' || test.result()?.state === 'passed',
  );
}
