import { dirname, resolve } from 'node:path';
import { writeFileSync } from 'atomically';
import type { Command } from 'commander';
import { makeOutputFolder, OUTPUT_FOLDER } from '../host/output-folder.js';
import { InputError } from '../messages/input-error.js';
import { listSome } from '../messages/list-some.js';
import { counted } from '../messages/plural.js';
import { visible } from '../messages/visible.js';
import { galleryPage, summarizeFrames } from '../report/page/gallery.js';
import { findStoredFrames } from '../report/stored/frames.js';

export function define(command: Command): void {
  command
    .description(
      'Draws every stored frame on one self-contained page. It runs no test: it reads .snap files, and takes ' +
        'inline and file snapshots from what the last run of vitest recorded.',
    )
    .argument('[paths...]', 'folders or files to look in', ['.'])
    .option('--out <file>', 'the page to write', '.inkproof/gallery.html')
    .addHelpText(
      'after',
      '\nExamples:\n  inkproof gallery\n  inkproof gallery src/screens --out screens.html',
    )
    .action((paths: string[], { out }: { out: string }) => {
      // This also keeps a slip from overwriting a snapshot or a test.
      if (!/\.html?$/i.test(out))
        throw new InputError('--out needs a name that ends in .html.', { file: out });
      const { frames, unrecorded } = findStoredFrames(paths);
      if (unrecorded.length > 0) console.error(describeUnrecorded(unrecorded));
      if (frames.length === 0) {
        throw new InputError(
          `There are no stored frames in ${paths.join(', ').replace(/^\.$/, 'this folder')}. ` +
            'A test stores one with expect(frame).toMatchSnapshot().',
        );
      }
      if (dirname(resolve(out)) === resolve(OUTPUT_FOLDER)) makeOutputFolder('.');
      writeFileSync(out, galleryPage(frames));
      const files = new Set(frames.map(({ file }) => file));
      console.log(`Drew ${summarizeFrames(frames)} from ${counted(files.size, 'file')}: ${out}`);
    });
}

function describeUnrecorded(files: readonly string[]): string {
  return [
    `The inline and file snapshots of ${counted(files.length, 'test file')} may be missing:`,
    ...listSome(files, 5).map((file) => `  ${visible(file)}`),
    "Run all their tests under inkproof's vitest plugin, which records what they store. Then draw the gallery again.",
  ].join('\n');
}
