import { once } from 'node:events';
import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { redactInBatches } from '../ndjson/redact/redact.js';
import {
  addStreamOptions,
  namesOf,
  readStream,
  redactOptionsFrom,
  type StreamFlags,
} from './options/stream-options.js';

export function define(command: Command): void {
  addStreamOptions(command)
    .description(
      'Print a stream with sorted keys, and a placeholder for each value that varies between runs.',
    )
    .argument('[stream]', 'an NDJSON file, or - for standard input', '-')
    .addHelpText('after', '\nExample:\n  my-cli --json | inkproof redact --path OUT=./out --preset tokens')
    .action(async (stream: string, flags: StreamFlags) => {
      const options = { ...(await redactOptionsFrom(flags)), file: namesOf([stream])[0] };
      // Events that scroll by on the terminal are progress enough.
      const chunks = readStream(stream, isatty(2) && !isatty(1));
      for await (const lines of redactInBatches(chunks, { ...options, asText: true })) {
        if (!process.stdout.write(`${lines.join('\n')}\n`)) await once(process.stdout, 'drain');
      }
    });
}
