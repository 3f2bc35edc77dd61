/** Call it before any `await`. The returned function makes an error point at the line that called `callee`. */
export function rememberCaller(callee: (...args: never[]) => unknown): (error: Error) => Error {
  const caller: { stack?: string } = {};
  Error.captureStackTrace(caller, callee);
  return (error) => {
    error.stack = `${error.name}: ${error.message}${caller.stack?.replace(/^.*/, '') ?? ''}`;
    return error;
  };
}
