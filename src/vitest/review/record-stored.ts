import type { TestModule, Vitest } from 'vitest/node';
import { portablePath } from '../../host/portable-path.js';
import { metaOf } from '../../host/runners/vitest.js';
import { tolerate } from '../../host/tolerate.js';
import { type TestFileRecord, updateRecords } from '../../report/stored/record.js';
import { localFileOf, localPath } from './test-paths.js';

/** Keeps what the test files of a run have stored, for the gallery. */
export function recordStored({ config: { root } }: Vitest, modules: readonly TestModule[]): void {
  const runs = new Map<string, Omit<TestFileRecord, 'digests'>>();
  for (const module of modules) {
    const file = portablePath(localFileOf(module), root);
    const tests = [...module.children.allTests()].filter(({ options }) => options.mode !== 'todo');
    const snapshots = (metaOf(module).inkproofStored ?? []).map((one) => ({
      ...one,
      file: portablePath(localPath(module, one.file), root),
    }));
    // One file may run in several projects.
    const other = runs.get(file) ?? { snapshots: [], isWhole: true };
    runs.set(file, {
      snapshots: [...other.snapshots, ...snapshots],
      isWhole: other.isWhole && tests.length > 0 && tests.every((test) => test.result()?.state === 'passed'),
    });
  }
  // In a read-only folder every run would say so. The gallery tells of the missing record, to those who need it.
  tolerate(() => updateRecords(root, runs));
}
