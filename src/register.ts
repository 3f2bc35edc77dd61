import { lasting } from './ink/scope.js';
import './ink/scoped-process.js';
import { overrideTime } from './ink/scoped-time.js';
import { pinEnvironment } from './screen/environment.js';
import { connectRunner } from './screen/runners/connect.js';

pinEnvironment();
// For good, and before the app loads, so that it gets the virtual clock even through a reference that it keeps.
overrideTime(lasting);
connectRunner();
