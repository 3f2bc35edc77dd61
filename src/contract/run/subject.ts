import { dirname, resolve } from 'node:path';
import type { Path } from '../../json/selector.js';
import type { Finding } from '../../messages/finding.js';
import type { Place } from '../../messages/input-error.js';
import type { Contract, Scenario } from '../document/document.js';
import { locateInContract } from '../document/load.js';

/** One scenario, with the contract that it belongs to. */
export interface Subject {
  contract: Contract;
  /** The contract's file. The scenario's paths are relative to its folder. */
  file: string;
  name: string;
  scenario: Scenario;
}

/** Where the command runs. `tmp` is the folder that `{tmp}` stands for. */
export function workingFolder({ file, scenario }: Subject, tmp: string): string {
  return resolve(dirname(file), withTmp(scenario.cwd ?? '.', tmp));
}

export function withTmp(text: string, tmp: string): string {
  return text.replaceAll('{tmp}', () => tmp);
}

/** An error of the run itself, placed at the scenario's key that it is about. */
export function failure(
  { contract, name }: Subject,
  rule: string,
  at: readonly [keyof Scenario, ...Path],
  message: string,
): Finding {
  return {
    rule: `scenario/${rule}`,
    severity: 'error',
    ...locateInContract(contract, ['scenarios', name, ...at]),
    message,
  };
}

/** A scenario's output is in no file, so an annotation goes on the event's entry, or else on the scenario's. */
export function anchored(
  { contract, name, scenario }: Subject,
  finding: Finding,
): Finding & { definedAt?: Place } {
  const { rule, event = '' } = finding;
  if (rule.startsWith('golden/')) return finding;
  const entry = Object.hasOwn(contract.events, event) ? ['events', event] : ['scenarios', name];
  return {
    ...finding,
    file: `<${scenario.stream ?? 'stdout'}>`,
    definedAt: locateInContract(contract, entry),
  };
}
