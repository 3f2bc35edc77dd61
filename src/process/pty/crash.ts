import type { Exit } from '../../screen/screen.js';

/** A fault signal or a stack trace, which is wrong even of an app that was told to end. */
export function isCrash({ exitCode, signal }: Exit, readLastOutput: () => string): boolean {
  if (signal && faults.includes(signal)) return true;
  const lastOutput = readLastOutput();
  return showsInkError(lastOutput) || (!signal && exitCode !== 0 && stackTrace.test(lastOutput));
}

/** After a component throws, Ink exits 0 unless the app awaits `waitUntilExit`, and a timer can keep it from exiting at all. */
function showsInkError(output: string): boolean {
  // A long message squeezes the label. Under it comes the stack, as a list.
  const label = output.search(/^ {1,2}ERRO/m);
  const box = label === -1 ? '' : output.slice(label);
  return /^ -/m.test(box) && /:\d+:\d+\)/.test(box);
}

const faults: NodeJS.Signals[] = ['SIGSEGV', 'SIGABRT', 'SIGBUS', 'SIGILL', 'SIGFPE', 'SIGTRAP'];

/** As Node, the JVM, Python, Go and Rust print one. */
const stackTrace = /^ +at \S.*:\d+\)?$|^Node\.js v\d|^Traceback \(|^goroutine \d|panicked at/m;
