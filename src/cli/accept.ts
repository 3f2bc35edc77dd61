import type { Command } from 'commander';
import { portablePath } from '../host/portable-path.js';
import { InputError } from '../messages/input-error.js';
import { counted } from '../messages/plural.js';
import { visible } from '../messages/visible.js';
import { findPending, settle, storeChanges, targetOf } from '../report/pending/pending.js';
import { reportStale, rootOption } from './options/pending.js';

export function define(command: Command): void {
  command
    .description(
      'Stores changes that a failed run of vitest has kept, exactly as its review page shows them. It runs no test.',
    )
    .argument('<ids...>', 'the ID of one change, or of all those on a page')
    .addOption(rootOption())
    .addHelpText('after', '\nExamples:\n  inkproof accept 3f9a1c07be52\n  inkproof accept all-77d0e4a1c9b3')
    .action((ids: string[], { root }: { root: string }) => {
      const all = findPending(root).filter(({ id }) => id);
      const known = new Set(all.flatMap(({ id, pageId }) => [id, pageId]));
      const unknown = ids.find((id) => !known.has(id));
      if (unknown !== undefined) {
        throw new InputError(
          `The last run here has no change ${visible(unknown)}, so nothing was stored. Run the tests in this ` +
            'project: a change that is still the same gets the same ID again.',
        );
      }
      const wanted = new Set(ids);
      // A change that was rejected has left its page, but its own ID still accepts it.
      const chosen = all.filter(
        ({ id, pageId, isSettled }) => wanted.has(id!) || (wanted.has(pageId) && !isSettled),
      );
      const stale = new Set(storeChanges(chosen));
      const stored = chosen.filter((one) => !stale.has(one));
      settle(stored);

      const files = [...new Set(stored.map(targetOf))];
      const where = files.length === 1 ? visible(portablePath(files[0]!)) : counted(files.length, 'file');
      if (stored.length > 0) console.log(`Stored ${counted(stored.length, 'change')} in ${where}.`);
      else if (stale.size === 0) console.log('Those changes have all been accepted or rejected already.');
      reportStale([...stale]);
    });
}
