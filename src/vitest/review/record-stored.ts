import type { TestModule, Vitest } from 'vitest/node';
import { portablePath } from '../../host/portable-path.js';
import { metaOf } from '../../host/runners/vitest.js';
import { tolerate } from '../../host/tolerate.js';
import { type TestFileRecord, updateRecords } from '../../report/stored/record.js';
import { allPassed } from './all-passed.js';
import { localFileOf, localPath } from './test-paths.js';

/** Keeps what the test files of a run have stored, for the gallery. */
export function recordStored({ config: { root } }: Vitest, modules: readonly TestModule[]): void {
  const runs = new Map<string, Omit<TestFileRecord, 'digests'>>();
  for (const module of modules) {
    const file = portablePath(localFileOf(module), root);
    const hasTests = !module.children.allTests().next().done;
    const snapshots = (metaOf(module).inkproofStored ?? []).map((one) => ({
      ...one,
      file: portablePath(localPath(module, one.file), root),
    }));
    // One file may run in several projects.
    const other = runs.get(file) ?? { snapshots: [], isWhole: true };
    runs.set(file, {
      snapshots: [...other.snapshots, ...snapshots],
      isWhole: other.isWhole && hasTests && allPassed(module),
    });
  }
  // A failed write is ignored, or every run in a read-only folder would print an error. The gallery warns when the
  // record is missing.
  tolerate(() => updateRecords(root, runs));
}
