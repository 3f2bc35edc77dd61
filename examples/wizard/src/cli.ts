#!/usr/bin/env node
import { runCommand } from './command.js';

// A reader that has gone away, as in `wizard --agent | head -1`, is no reason to leave half a project.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const interrupt = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => interrupt.abort());

process.exitCode = await runCommand(process.argv.slice(2), {
  cwd: process.cwd(),
  write: (text) => void process.stdout.write(text),
  writeError: (text) => void process.stderr.write(text),
  interactive: process.stdin.isTTY && process.stdout.isTTY && !process.env['CI'],
  signal: interrupt.signal,
});
