import { aroundAll, aroundEach, inject } from 'vitest';
import { pinEnvironment } from '../screen/environment.js';
import { runThenClose } from '../screen/lifetime.js';
import './index.js';
import type { RunSettings } from './plugin.js';
import { runningTest } from './to-match-ndjson.js';

const { runId, ownVariables } = inject('inkproof' as never) as RunSettings;
process.env['INKPROOF_RUN_ID'] = runId;
pinEnvironment(ownVariables);

// vitest reads the first parameter's source for fixture names, so it has to be a pattern.
// oxlint-disable-next-line no-empty-pattern
aroundAll((runFile, {}, file) => runThenClose(runFile, () => ({ name: file.name, failed: false })));

aroundEach((runTest, { task }) =>
  runningTest.run(task, () =>
    runThenClose(runTest, () => ({ name: task.fullName, failed: task.result?.state === 'fail' })),
  ),
);
