import { dirname, resolve } from 'node:path';
import { writeFileSync } from 'atomically';
import type { Command } from 'commander';
import { makeOutputFolder } from '../host/output-folder.js';
import { InputError } from '../messages/input-error.js';
import { counted } from '../messages/plural.js';
import { galleryPage } from '../report/page/gallery.js';
import { findStoredFrames } from '../report/stored-frames.js';

export function define(command: Command): void {
  command
    .description(
      'Draws every stored frame on one self-contained page: those in .snap files, inline snapshots and file ' +
        'snapshots. It runs no test.',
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
      const frames = findStoredFrames(paths);
      if (frames.length === 0) {
        throw new InputError(
          `There are no stored frames in ${paths.join(', ').replace(/^\.$/, 'this folder')}. ` +
            'A test stores one with expect(frame).toMatchSnapshot().',
        );
      }
      if (dirname(resolve(out)) === resolve('.inkproof')) makeOutputFolder('.');
      writeFileSync(out, galleryPage(frames));
      const files = new Set(frames.map(({ file }) => file));
      console.log(`Drew ${counted(frames.length, 'frame')} from ${counted(files.size, 'file')}: ${out}`);
    });
}
