import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../project.js';

test('the types of kits, stores and hooks take right uses and refuse wrong ones', () => {
  const cwd = join(import.meta.dirname, 'fixtures');
  const { status, stdout } = spawnSync(join(root, 'node_modules/.bin/tsc'), { cwd, encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});
