type Callee = (...args: never[]) => unknown;

/** The file of the code that called `callee`. */
export function fileThatCalled(callee: Callee): string {
  // Bun gives a proxy a frame of its own.
  return filesThatCalled(callee, 2).find((file) => file !== '[native code]') ?? '';
}

/** The files of the nearest `count` frames beneath `callee`. It skips the runner's source maps. */
export function filesThatCalled(callee: Callee, count: number): string[] {
  // oxlint-disable-next-line typescript/unbound-method
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: string } = {};
  try {
    Error.stackTraceLimit = count;
    Error.prepareStackTrace = (_, sites) => sites.map((site) => site.getFileName() ?? '').join('\n');
    Error.captureStackTrace(holder, callee);
    return (holder.stack ?? '').split('\n');
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}
