import { aroundAll, aroundEach } from 'vitest';
import { pinEnvironment } from '../screen/environment.js';
import { runThenClose } from '../screen/lifetime.js';
import './index.js';

pinEnvironment();

// vitest reads the first parameter's source for fixture names, so it has to be a pattern.
// oxlint-disable-next-line no-empty-pattern
aroundAll((runFile, {}, file) => runThenClose(runFile, () => ({ name: file.name, failed: false })));

aroundEach((runTest, { task }) =>
  runThenClose(runTest, () => ({ name: task.fullName, failed: task.result?.state === 'fail' })),
);
