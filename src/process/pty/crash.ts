import type { Exit } from '../../screen/screen.js';

/** A fault signal or a stack trace, which is wrong even of an app that was told to end. */
export function isCrash({ exitCode, signal }: Exit, readLastOutput: () => string): boolean {
  if (signal) return faults.includes(signal);
  const lastOutput = readLastOutput();
  // Ink exits 0 after a component throws, unless the app awaits `waitUntilExit`.
  const showsInkError = /^ {2}ERROR {2}/m.test(lastOutput) && /:\d+:\d+\)?$/m.test(lastOutput);
  return showsInkError || (exitCode !== 0 && stackTrace.test(lastOutput));
}

const faults: NodeJS.Signals[] = ['SIGSEGV', 'SIGABRT', 'SIGBUS', 'SIGILL', 'SIGFPE', 'SIGTRAP'];

/** As Node, the JVM, Python, Go and Rust print one. */
const stackTrace = /^ +at \S.*:\d+\)?$|^Node\.js v\d|^Traceback \(|^goroutine \d|panicked at/m;
