import { lasting } from './ink/scope/scope.js';
import './ink/scope/scoped-children.js';
import './ink/scope/scoped-process.js';
import { pinEnvironment } from './host/environment.js';
import { connectRunner } from './host/runners/connect.js';
import { overrideTime } from './ink/scope/scoped-time.js';

pinEnvironment();
// For good, and before the app loads, so that it gets the virtual clock even through a reference that it keeps.
overrideTime(lasting);
connectRunner();
