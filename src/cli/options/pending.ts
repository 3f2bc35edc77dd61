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

/** Why a change was not stored. */
export function describeStale(one: Pending): string {
  return visible(
    `"${one.change.name}" was not stored: ${portablePath(targetOf(one))} has changed since the test ran. Run the tests again.`,
  );
}
