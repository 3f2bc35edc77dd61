// The build replaces this file with a bundle, which loads much sooner than the modules in it would.
export { judgeContract } from '../../assert/contract.js';
