import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readEntries } from '../scripts/reference/api.js';
import { findCommentFaults } from '../scripts/reference/comments.js';
import { formatReference } from '../scripts/reference/page.js';
import { createFolder, root, runInkproof } from './project.js';

describe('this package', () => {
  const entries = readEntries(root);

  test('has a doc comment on each export, option and member', () => {
    expect(findCommentFaults(entries)).toEqual([]);
  });

  test('has a reference that is up to date', () => {
    const stored = readFileSync(join(root, 'docs/reference.md'), 'utf8').replaceAll('\r\n', '\n');
    expect(stored, 'Run `npm run reference`').toBe(formatReference(entries, runInkproof(['--help']).stdout));
  });
});

function entriesOf(declarations: string) {
  const manifest = { name: 'app', type: 'module', exports: { './vitest': './dist/index.js' } };
  const files = {
    'package.json': JSON.stringify(manifest),
    'dist/index.d.ts': `${declarations}\nexport {};`,
  };
  return readEntries(createFolder(files).folder);
}

test('each missing comment, fragment and default in prose is a fault', () => {
  const entries = entriesOf(`
    interface RunOptions {
      /** Sets the width. Default: 80. */
      columns?: number;
      /** Sets the height, which is 24 by default. */
      rows?: number;
      /** in milliseconds */
      timeout?: number;
      cwd?: string;
    }
    export declare function run(options: RunOptions): void;
    interface Closable {
      /** Ends the run. */
      close(): void;
    }
    /** Holds a run. */
    export declare class Run implements Closable {
      pid: number;
      close(): void;
      protected step(): void;
    }
    interface Matchers { toFit(): void }
  `);
  expect(findCommentFaults(entries).sort()).toEqual([
    'Run.pid needs a doc comment.',
    'RunOptions.columns gives its default in prose. Use @default.',
    'RunOptions.cwd needs a doc comment.',
    'RunOptions.rows gives its default in prose. Use @default.',
    'RunOptions.timeout needs whole sentences, from a capital letter to a full stop.',
    'run needs a doc comment.',
    'toFit needs a doc comment.',
  ]);
});

test('the page has each command, and each option once with its first sentence and default', () => {
  const entries = entriesOf(`
    /** Decides where a command runs. */
    export interface LaunchOptions {
      /**
       * Sets the folder, as in \`a. b\`. It may be relative.
       * @default The sandbox's.
       */
      cwd?: string;
    }
    /** Configures a run. */
    export interface RunOptions extends LaunchOptions {
      /** Names the command. */
      command: string;
      /**
       * Limits the run.
       * @default 30000
       */
      timeout?: number;
    }
  `);
  const help =
    'Commands:\n  check  run the\n         scenarios\n  help [command]  display help\n\nExit status';
  const page = formatReference(entries, help);
  expect(page.slice(page.indexOf('- `inkproof check`')).split('\n').filter(Boolean)).toEqual([
    '- `inkproof check`: run the scenarios.',
    '## `app/vitest`',
    '### `LaunchOptions`',
    'Decides where a command runs.',
    "- `cwd`: Sets the folder, as in `a. b`. Default: The sandbox's.",
    '### `RunOptions`',
    'Configures a run. It includes all of [`LaunchOptions`](#launchoptions).',
    '- `command`: Names the command. It is required.',
    '- `timeout`: Limits the run. Default: `30000`.',
  ]);
});
