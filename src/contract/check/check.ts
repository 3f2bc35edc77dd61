import { isAsyncIterable } from '../../json/value.js';
import { didYouMeanOutput, rejectUnknownOptions } from '../../messages/suggest.js';
import type { Chunk } from '../../ndjson/lines.js';
import type { Contract } from '../document/document.js';
import { toContract } from '../document/load.js';
import { Checker, type CheckerOptions, type CheckOptions, type CheckResult } from './checker.js';
import { expectInput } from './validator.js';

export type { CheckOptions, CheckResult };

type Source = Contract | string | URL;

/**
 * Checks raw NDJSON against a contract, and returns the findings. The contract is a loaded one, an object of
 * the same shape, a path or `builtin:NAME`. A string or bytes give the result at once, and an async iterable
 * of them gives a promise.
 */
export function checkStream(contract: Source, stream: Chunk, options?: CheckOptions): CheckResult;
export function checkStream(
  contract: Source,
  stream: AsyncIterable<Chunk>,
  options?: CheckOptions,
): Promise<CheckResult>;
export function checkStream(
  contract: Source,
  stream: Chunk | AsyncIterable<Chunk>,
  options: CheckOptions = {},
): CheckResult | Promise<CheckResult> {
  rejectUnknownOptions('checkStream', options, ['file', 'maxFindings', 'textLines']);
  if (!((options.maxFindings ?? 1) >= 1)) {
    throw new TypeError(`checkStream: maxFindings must be at least 1, not ${options.maxFindings}.`);
  }
  const loaded = toContract(contract);
  if (typeof stream === 'string' || ArrayBuffer.isView(stream)) {
    const checker = new Checker(loaded, { ...options, reread: () => [stream] });
    expectInput(stream.length);
    checker.reader.write(stream);
    return checker.finish();
  }
  if (isAsyncIterable(stream)) return checkChunks(loaded, stream, options);
  throw new TypeError(
    `To check a contract, the stream must be a string, bytes or an async iterable of them.${adviceFor(stream)}`,
  );
}

export async function checkChunks(
  contract: Contract,
  stream: AsyncIterable<Chunk>,
  options: CheckerOptions,
): Promise<CheckResult> {
  const checker = new Checker(contract, options);
  for await (const chunk of stream) {
    expectInput(chunk?.length);
    checker.reader.write(chunk);
  }
  return checker.finish();
}

function adviceFor(stream: unknown): string {
  if (Array.isArray(stream)) return ' Give the raw output, not parsed or redacted events.';
  return didYouMeanOutput(stream);
}
