/** What `work` returns, or `undefined` if it throws. If `codes` are given, an error with any other code is thrown on. */
export function tolerate<Value>(work: () => Value, codes?: readonly string[]): Value | undefined {
  try {
    return work();
  } catch (error) {
    if (codes && !codes.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    return undefined;
  }
}
