import { type CheckOptions, type CheckResult, checkStream } from '../contract/check/check.js';
import { reportOf } from '../contract/check/verdict.js';
import type { Contract } from '../contract/document/document.js';
import { formatReports } from '../report/findings/formats.js';
import type { Verdict } from './verdict.js';

export type ContractSource = Contract | string | URL;

/**
 * Only an async stream gives a promise. `caller` is the name that the user typed, and `locate`
 * finds the file that a path means.
 */
export function judgeContract(
  caller: string,
  stream: unknown,
  source: ContractSource,
  options?: CheckOptions,
  locate: (path: string) => string = (path) => path,
): Verdict | Promise<Verdict> {
  if (!source) {
    const example = `${caller}(${caller.startsWith('assert') ? 'stream, ' : ''}'contracts/app.contract.yaml')`;
    throw new TypeError(`${caller} needs a contract, as in ${example}.`);
  }
  const name = typeof source === 'object' && 'name' in source ? source.name : String(source);
  const conclude = (result: CheckResult): Verdict => {
    const title = `Expected the stream ${result.ok ? 'not ' : ''}to satisfy ${name}`;
    return { pass: result.ok, message: () => formatReports([reportOf(title, result)]).trimEnd() };
  };
  const contract = typeof source === 'string' ? locate(source) : source;
  const result = checkStream(contract, stream as string, options) as CheckResult | Promise<CheckResult>;
  return result instanceof Promise ? result.then(conclude) : conclude(result);
}
