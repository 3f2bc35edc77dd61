import { readFileSync } from 'node:fs';
import semver from 'semver';

const { name, version } = JSON.parse(
  readFileSync(new URL('../../node_modules/ink/package.json', import.meta.url), 'utf8'),
);

/** The matrix runs these tests on several Inks, which differ in what they can do and in how they lay text out. */
export const isFork = name !== 'ink';
export const inkIs = (range: string) => !isFork && semver.satisfies(version, range);
