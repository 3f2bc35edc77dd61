import { InvalidArgumentError } from 'commander';

/** Reads the value of a flag such as `--runs`. */
export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}
