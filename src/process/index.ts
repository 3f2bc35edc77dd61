export { LaunchError, type LaunchOptions } from './launch.js';
export { runCli, type RunOptions } from './run-cli.js';
export { RunError, type RunResult } from './run-result.js';
export { type Changes, createSandbox, type FileMap, type Sandbox, type SandboxOptions } from './sandbox.js';
export type { Step } from './steps.js';
export { installPacked, type PackedOptions } from './packed/install-packed.js';
export type { Packed } from './packed/once-per-run.js';
