import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Finding } from '../../messages/finding.js';
import { InputError } from '../../messages/input-error.js';
import type { Contract } from '../document/document.js';
import { listedEvents } from '../document/event-name.js';
import { contractFilePattern, findContracts } from '../document/find.js';
import { portablePath } from '../../host/portable-path.js';
import { loadContract, locateInContract } from '../document/load.js';

/** A warning for each event that no scenario emitted. */
export function uncoveredEvents(contract: Contract, emitted: ReadonlySet<string>): Finding[] {
  if (Object.keys(contract.scenarios ?? {}).length === 0) {
    const message = 'This contract has no scenarios, so nothing was held to it.';
    return [{ rule: 'coverage/contract', severity: 'warning', ...locateInContract(contract), message }];
  }
  return [...listedEvents(contract).keys()]
    .filter((name) => !emitted.has(name))
    .map((event) => ({
      rule: 'coverage/event',
      severity: 'warning',
      ...locateInContract(contract, ['events', event]),
      event,
      message: 'No scenario emits this event, so nothing holds it to the contract.',
    }));
}

/** A warning for each stream file, among a contract's goldens or in the folder named after it, that nothing owns. */
export function orphanedGoldens(contract: Contract, file: string): Finding[] {
  const folder = dirname(file);
  const owned = goldensOf(contract, folder);
  const namesakes = [contract.name, basename(file).replace(contractFilePattern, '')];
  const folders = new Set([...owned.map(dirname), ...namesakes.map((name) => resolve(folder, name))]);
  const strays = [...folders]
    .filter((path) => existsSync(`${path}/`))
    .flatMap((path) => readdirSync(path).map((name) => join(path, name)))
    .filter((path) => /\.(ndjson|jsonl)$/.test(path) && !owned.includes(path));
  const othersOwn = strays.length === 0 ? [] : findContracts(folder).flatMap(goldensOfFile);
  return strays
    .filter((path) => !othersOwn.includes(path))
    .sort()
    .map((path) => ({
      rule: 'coverage/golden',
      severity: 'warning',
      file: portablePath(path),
      message: 'No scenario owns this golden. Delete it, or name it in a scenario.',
    }));
}

function goldensOf({ scenarios = {} }: Contract, folder: string): string[] {
  return Object.values(scenarios).flatMap(({ golden }) => (golden ? [resolve(folder, golden)] : []));
}

export function goldensOfFile(file: string): string[] {
  try {
    return goldensOf(loadContract(file), dirname(file));
  } catch (error) {
    // Another contract in the folder failed to load. That is reported when that contract is checked.
    if (error instanceof InputError) return [];
    throw error;
  }
}
