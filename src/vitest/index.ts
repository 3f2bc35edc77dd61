import './to-fit.js';
import './to-match-ndjson.js';
import './to-satisfy-contract.js';

export { describeLive } from './describe-live.js';
export { describePty } from './describe-pty.js';
