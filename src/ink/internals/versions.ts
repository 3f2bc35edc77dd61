import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import React from 'react';
import { describeUnsupported } from '../../host/packages/supported.js';
import type { InkRelease } from '../../screen/fit/wipe.js';

export const inkFolder: string = join(createRequire(import.meta.url).resolve('ink'), '../..');
export const inkRelease = JSON.parse(readFileSync(join(inkFolder, 'package.json'), 'utf8')) as InkRelease;
const { name, version } = inkRelease;
const title = `${name === 'ink' ? 'Ink' : name} ${version}`;

// Finding the package manager takes a promise, and `renderSnapshot` cannot wait for one. A fork has its own numbers.
const inkAdvice = name === 'ink' ? await describeUnsupported('ink', version, process.cwd()) : undefined;
const reactAdvice = await describeUnsupported('react', React.version, process.cwd());

/**
 * Throws at the first screen and not at import, so that the stream functions of the same entry still work.
 * A version that is newer than we know may run, as long as its members and the canary pass.
 */
export function refuseOldVersions(): void {
  if (inkAdvice && Number.parseInt(version) <= 4) throw new Error(inkAdvice);
  if (reactAdvice && Number.parseInt(React.version) < 18) throw new Error(reactAdvice);
}

/** For an Ink whose private members are not what we expect. */
export function unknownInk(fault: string): Error {
  return new Error(`inkproof cannot work with ${title}: ${fault}.${inkAdvice ? `\n\n${inkAdvice}` : ''}`);
}

/** For a feature that this Ink is too old for. */
export function inkLacks(need: string): Error {
  return new Error(`${need}, and this is ${title}.`);
}
