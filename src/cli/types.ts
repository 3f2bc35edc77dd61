import type { Command } from 'commander';
import { generateTypes } from '../contract/generate/types.js';
import { defineGenerator } from './options/generated-file.js';

export function define(command: Command): void {
  command.description("Prints a contract's events as a TypeScript discriminated union.");
  defineGenerator(command, generateTypes, 'src/events.generated.ts');
}
