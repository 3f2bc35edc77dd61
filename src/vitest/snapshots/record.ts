import { expect } from 'vitest';
import { type SnapshotCall, watchSnapshots } from '../../host/runners/vitest-snapshots.js';
import { testOfMatcher } from '../../host/runners/vitest.js';
import type { Edit } from '../../report/pending/edit.js';
import type { Part } from '../../report/picture/parts.js';
import type { RecordedSnapshot } from '../../report/stored/record.js';
import { withoutNumber } from '../../report/stored/key.js';
import { duringTest } from '../lifetimes/around.js';
import { runningAttempt } from '../lifetimes/attempt.js';
import { partsOf, storedFramesOf } from './parts.js';

/** A snapshot that did not match, for the plugin's reporter. */
export interface FailedSnapshot {
  key: string;
  parts: Part[];
  /** Its path is absolute. There is none if vitest itself could not write the snapshot. */
  edit?: Edit | undefined;
  /** The failure was thrown, so the test went no further. */
  endsTest?: boolean;
}

declare module 'vitest' {
  interface TaskMeta {
    /** On a test. */
    inkproofSnapshots?: FailedSnapshot[];
    /** On a test file. Paths are absolute. */
    inkproofStored?: RecordedSnapshot[];
    /** On a test file: the names under which more snapshots are stored than the run has reached. */
    inkproofUnreached?: string[];
  }
}

/** Notes each snapshot of this test file in the tasks' metadata, which reaches the reporter through shards too. */
export function recordSnapshots(usesScreens: boolean): void {
  let isWatching = false;
  const unreached = new Set<string>();
  let described: Promise<unknown> | undefined;

  function note(call: SnapshotCall): void {
    const test = runningAttempt.getStore()?.test ?? testOfMatcher(expect.getState());
    if (!test) return;
    const { key, file, place, value, stored } = call;
    const isString = typeof value === 'string';
    // The gallery finds a string in a `.snap` file by itself.
    if (stored !== undefined && !(isString && place.kind === 'entry' && stored.startsWith('"'))) {
      const frames = !(isString && place.kind === 'file') && { frames: storedFramesOf(call, usesScreens) };
      (test.file.meta.inkproofStored ??= []).push({ file, key, ...frames });
    }
    if (place.kind === 'entry') unreached[place.hasNext ? 'add' : 'delete'](withoutNumber(key));
    if (call.passed) return;

    const failure: FailedSnapshot = { key, parts: partsOf(call) };
    (test.meta.inkproofSnapshots ??= []).push(failure);
    // `expect.soft` adds its error to the test at once. One that is thrown is added only after this microtask.
    const errors = test.result?.errors?.length;
    void Promise.resolve().then(() => (failure.endsTest = test.result?.errors?.length === errors));
    const describing = import('./edit.js').then(async ({ editOf }) => (failure.edit = await editOf(call)));
    // A snapshot that cannot be described is still shown, with nothing to accept.
    described = Promise.allSettled([described, describing]);
  }

  // vitest offers the file's snapshot state only once a test has started.
  duringTest(
    () => {
      if (!isWatching) watchSnapshots(expect.getState().snapshotState, note);
      isWatching = true;
    },
    async ({ file }) => {
      if (!described) return;
      file.meta.inkproofUnreached = [...unreached];
      await described;
    },
  );
}
