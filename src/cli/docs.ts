import type { Command } from 'commander';
import { generateDocs } from '../contract/generate/docs.js';
import { defineGenerator } from './options/generated-file.js';

export function define(command: Command): void {
  command.description(
    "Prints a contract's reference as Markdown: the envelope, volatile fields, each event with its fields and " +
      'an example, the ordering guarantees and the versioning rules.',
  );
  defineGenerator(command, generateDocs, 'docs/events.md');
}
