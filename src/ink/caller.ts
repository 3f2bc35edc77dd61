/** The file of the code that called `callee`. It reads one frame, and skips the runner's source maps. */
export function fileThatCalled(callee: (...args: never[]) => unknown): string {
  // oxlint-disable-next-line typescript/unbound-method
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: string } = {};
  try {
    Error.stackTraceLimit = 1;
    Error.prepareStackTrace = (_, [site]) => site?.getFileName() ?? '';
    Error.captureStackTrace(holder, callee);
    return holder.stack ?? '';
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}
