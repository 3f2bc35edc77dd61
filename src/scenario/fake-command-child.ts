// The program behind each fake command. It starts on every call, so it imports next to nothing.
import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { isStdinMeantFor } from './inherited-stdin.js';

export interface Plan {
  name: string;
  log: string;
  /** The step with the longest name comes first, so that it wins. */
  steps: { step: string; replies: Performance[] }[];
  stdinTimeout: number;
  readsStdin: boolean | undefined;
}

export interface Performance {
  /** Base64. */
  stdout: string;
  stderr: string;
  exitCode: number;
  hangs: boolean;
}

export type LogLine =
  | { id: string; plan: string; name: string; step: string | undefined; argv: string[]; cwd: string }
  | { id: string; stdin: string };

const [planFile, ...argv] = process.argv.slice(2);
const { name, log, steps, stdinTimeout, readsStdin } = JSON.parse(readFileSync(planFile!, 'utf8')) as Plan;
const id = randomUUID();
const append = (line: LogLine): void => appendFileSync(log, `${JSON.stringify(line)}\n`);

const words = [name, ...argv].join(' ');
const match = steps.find(({ step }) => `${words} `.startsWith(`${step} `));
append({ id, plan: planFile!, name, step: match?.step, argv, cwd: process.cwd() });

// The order of the log decides whose turn it is, even among calls that run at once.
const text = readFileSync(log, 'utf8');
const turn = text.slice(0, text.indexOf(id)).split(`"step":${JSON.stringify(match?.step)},`).length - 1;
const reply: Performance = match?.replies[Math.min(turn, match.replies.length - 1)] ?? {
  stdout: '',
  stderr: `inkproof: no mock for "${words}".\n`,
  exitCode: 127,
  hangs: false,
};

// Input is logged before the answer, since the caller may kill this process once it has that.
if ((readsStdin ?? isStdinMeantFor(name, argv)) && !process.stdin.isTTY) {
  await new Promise<void>((resolve) => {
    let hasInput = false;
    // The immediate lets input that came during a stall be read first.
    const timer = setTimeout(() => setImmediate(giveUp), stdinTimeout);
    function giveUp(): void {
      if (!hasInput) process.stdin.destroy();
      resolve();
    }
    process.stdin.setEncoding('utf8').on('data', (stdin: string) => {
      hasInput = true;
      append({ id, stdin });
    });
    process.stdin.on('end', () => {
      clearTimeout(timer);
      resolve();
    });
  });
}

process.stdout.on('error', () => process.exit(reply.exitCode));
process.stdout.write(Buffer.from(reply.stdout, 'base64'));
process.stderr.write(reply.stderr);
process.exitCode = reply.exitCode;
if (reply.hangs) {
  const parent = process.ppid;
  setInterval(() => process.ppid === parent || process.exit(1), 500);
}
