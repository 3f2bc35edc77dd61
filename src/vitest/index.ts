import './to-match-ndjson.js';
import './to-satisfy-contract.js';

export * from './describe-live.js';
export * from './describe-pty.js';
