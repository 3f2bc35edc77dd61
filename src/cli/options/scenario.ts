import { Option } from 'commander';
import { InputError } from '../../messages/input-error.js';
import { didYouMean } from '../../messages/suggest.js';

export function scenarioOption(): Option {
  return new Option('-s, --scenario <name>', 'run only this scenario (repeatable)').argParser(
    (name, all?: string[]) => [...(all ?? []), name],
  );
}

export function requireScenarios(wanted: readonly string[] | undefined, names: string[]): void {
  const unknown = wanted?.find((name) => !names.includes(name));
  if (unknown === undefined) return;
  throw new InputError(
    `there is no scenario "${unknown}".${didYouMean(unknown, names)} There are ${names.join(', ')}.`,
  );
}
