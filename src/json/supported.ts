import semver from 'semver';
import { addCommand, findPackageManager } from './package-manager.js';

/** The versions that inkproof works with. Its peer ranges are open, so that they never block an install. */
export const supported = {
  ink: { title: 'Ink', range: '>=4.4.0 <9', upgrade: ['ink@^4.4.1', 'react@^18.3.1'] },
  react: { title: 'React', range: '>=18.0.0 <20', upgrade: ['react@^18.3.1'] },
  vitest: { title: 'vitest', range: '>=2.1.0 <6', upgrade: ['-D', 'vitest@^3.2.4'] },
} as const;

/** One sentence with the command that puts it right, or `undefined` if the version is supported. */
export async function describeUnsupported(
  name: keyof typeof supported,
  version: string,
  folder: string,
): Promise<string | undefined> {
  const { title, range, upgrade } = supported[name];
  if (semver.satisfies(version, range, { includePrerelease: true })) return undefined;
  const agent = await findPackageManager(folder);
  return semver.gtr(version, range)
    ? `${title} ${version} is newer than this inkproof knows, so run: ${addCommand(agent, ['-D', 'inkproof@latest'])}`
    : `${title} ${version} is too old for inkproof, so run: ${addCommand(agent, [...upgrade])}`;
}
