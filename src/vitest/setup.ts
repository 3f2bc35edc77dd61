// vitest evaluates a set-up file again for each test file, but not what that imports when files share a worker.
import { prepareFile } from './prepare-file.js';

prepareFile();
