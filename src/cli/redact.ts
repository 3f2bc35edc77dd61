import { once } from 'node:events';
import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { redactInBatches, secretsIn } from '../ndjson/redact/redact.js';
import {
  addStreamOptions,
  namesOf,
  readStream,
  redactOptionsFrom,
  rereadOf,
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
      // A pipe cannot be read ahead, so there a secret is masked only from the event that names it.
      const reread = rereadOf(stream);
      const secrets = reread && secretsIn(reread(), options);
      // Events that scroll by on the terminal are progress enough.
      const chunks = readStream(stream, isatty(2) && !isatty(1));
      for await (const lines of redactInBatches(chunks, { ...options, secrets, asText: true })) {
        if (!process.stdout.write(`${lines.join('\n')}\n`)) await once(process.stdout, 'drain');
      }
    });
}
