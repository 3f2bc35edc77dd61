import { pinEnvironment } from './screen/environment.js';

pinEnvironment();
