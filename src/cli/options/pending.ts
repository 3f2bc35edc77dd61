import { Option } from 'commander';
import { portablePath } from '../../host/portable-path.js';
import { visible } from '../../messages/visible.js';
import { type Pending, targetOf } from '../../report/pending/pending.js';

export function rootOption(): Option {
  return new Option('--root <folder>', "vitest's root, which holds the .inkproof folder").default(
    '.',
    'this project',
  );
}

/** Says of each of these changes why it was not stored, and makes the command fail. */
export function reportStale(changes: readonly Pending[]): void {
  for (const one of changes) {
    const reason = `${portablePath(targetOf(one))} has changed since the test ran`;
    console.error(visible(`"${one.change.name}" was not stored: ${reason}. Run the tests again.`));
    process.exitCode = 1;
  }
}
