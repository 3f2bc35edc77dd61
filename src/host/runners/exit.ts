import { writeSync } from 'node:fs';
import { inspect } from 'node:util';
import { hostProcess } from './host.js';
import { fileLifetime, fileOutcome } from './lifetimes.js';

/** Gives the verdict on what is still open when the process runs out of work, or is told to exit. */
export function endFileAtExit(): void {
  hostProcess.on('beforeExit', () => void endFile());
  hostProcess.on('exit', () => {
    const { exitCode } = hostProcess;
    try {
      fileLifetime.endNow(fileOutcome(hostProcess.argv[1]));
      hostProcess.exitCode ||= exitCode;
    } catch (error) {
      failProcess(error, exitCode);
    }
  });
}

/** Ends the file where no test is left to fail, so a failure goes to stderr and the exit code. */
export async function endFile(failed = false): Promise<void> {
  // Closing a screen reads `process.exitCode` as its app's exit code and clears it, so it is saved first.
  const { exitCode } = hostProcess;
  try {
    await fileLifetime.end(fileOutcome(hostProcess.argv[1], failed));
    hostProcess.exitCode ||= exitCode;
  } catch (error) {
    failProcess(error, exitCode);
  }
}

/** Prints the error, and sees that the process does not exit with 0. */
export function failProcess(error: unknown, exitCode?: typeof process.exitCode): void {
  writeSync(2, `${inspect(error)}\n`);
  hostProcess.exitCode = exitCode || 1;
}
