import { AssertionError } from 'node:assert';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { CheckOptions } from '../contract/check/check.js';
import type { UpdateMode } from '../host/runners/test-runner.js';
import { rememberCaller } from '../messages/caller.js';
import type { MatchOptions } from '../ndjson/golden/golden.js';
import type { Chunk } from '../ndjson/lines.js';
import type { NdjsonInput } from '../ndjson/redact/redact.js';
import type { Picture } from '../screen/screen.js';
// Not loaded on first use: the check is synchronous, and Jest cannot require() an ES module.
import { type ContractSource, judgeContract } from './contract.js';
import { judgeFit, judgeReadability } from './picture.js';
import { runnerGoldenCheck } from './runner-check.js';
import { defaultUpdatePolicy } from './update-mode.js';
import type { Verdict } from './verdict.js';

type Stream = NdjsonInput | AsyncIterable<unknown>;

/** Configures `assertMatchesGolden` and, but for `update`, `toMatchNdjson`. */
export interface GoldenOptions extends MatchOptions {
  /**
   * Chooses which goldens may be written: `'none'`, `'new'` or `'all'`. `'new'` writes the missing ones, and
   * `'all'` the changed ones too. Without the runner's update switch, a missing golden is written, except in
   * CI.
   * @default What the runner does with snapshots.
   */
  update?: UpdateMode | undefined;
}

/** Throws if a screen or snapshot overflows its terminal or loses text. It is `toFit` for any runner. */
export function assertFits(screen: Picture): void {
  throwUnlessPassed(assertFits)(judgeFit('assertFits', screen));
}

/** Throws if a screen or snapshot has text that is too faint to read. It is `toBeReadable` for any runner. */
export function assertReadable(screen: Picture): void {
  throwUnlessPassed(assertReadable)(judgeReadability('assertReadable', screen));
}

/**
 * Rejects unless a stream matches its golden file. The stream is NDJSON as text, bytes, an async stream or
 * events, or a function that returns one of those. A function runs once to compare, and several times to
 * write the golden. A relative path starts at the working folder.
 */
export async function assertMatchesGolden(
  stream: Stream | (() => Stream | Promise<Stream>),
  golden: string | URL,
  { update, ...options }: GoldenOptions = {},
): Promise<void> {
  const conclude = throwUnlessPassed(assertMatchesGolden);
  if (!golden || (typeof golden !== 'string' && !golden.href))
    throw new TypeError("assertMatchesGolden needs a golden's path or URL, such as 'goldens/run.ndjson'.");
  if (update !== undefined && !['none', 'new', 'all'].includes(update))
    throw new TypeError(`assertMatchesGolden: update must be "none", "new" or "all", not ${update}.`);
  const name = String(golden);
  const path = typeof golden !== 'string' || name.startsWith('file:') ? fileURLToPath(name) : resolve(name);
  const runnerCheck = update === undefined && runnerGoldenCheck();
  if (runnerCheck) return conclude(await runnerCheck(stream, path, options));
  const policy = {
    update: update ?? defaultUpdatePolicy().update,
    acceptWith: () => defaultUpdatePolicy().acceptWith,
  };
  const { judgeGolden } = await (judging ??= import('./golden.js'));
  conclude(await judgeGolden('assertMatchesGolden', stream, path, options, policy));
}

/**
 * Throws unless a stream keeps a contract. The contract is a loaded one, `builtin:NAME`, a URL or a path from
 * the working folder. The check is synchronous for a string or bytes. Await it for an async stream.
 */
export function assertSatisfiesContract(
  stream: Chunk,
  contract: ContractSource,
  options?: CheckOptions,
): void;
export function assertSatisfiesContract(
  stream: AsyncIterable<Chunk>,
  contract: ContractSource,
  options?: CheckOptions,
): Promise<void>;
export function assertSatisfiesContract(
  stream: Chunk | AsyncIterable<Chunk>,
  contract: ContractSource,
  options?: CheckOptions,
): void | Promise<void> {
  const conclude = throwUnlessPassed(assertSatisfiesContract);
  const verdict = judgeContract('assertSatisfiesContract', stream, contract, options);
  return verdict instanceof Promise ? verdict.then(conclude) : conclude(verdict);
}

// Importing a module again takes longer than comparing a short stream does.
let judging: Promise<typeof import('./golden.js')> | undefined;

/** Call it before any `await`: the failure then points at the test's own line. */
function throwUnlessPassed(check: (...args: never[]) => unknown): (verdict: Verdict) => void {
  const atCaller = rememberCaller(check);
  return ({ pass, message }) => {
    if (!pass) throw atCaller(new AssertionError({ message: message(), operator: 'fail' }));
  };
}
