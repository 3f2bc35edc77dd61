import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import semver from 'semver';
import { formatCommand } from '../../messages/shell.js';
import { declaredIn, findInstalled, foldersUpward, readManifest } from './manifest.js';
import { addCommand, findPackageManager } from './package-manager.js';

/** The rest of a sentence that starts with a name and a version outside `range`. It ends in a command. */
export async function findRemedy(
  name: 'node' | 'ink' | 'react' | 'vitest',
  version: string,
  range: string,
  folder: string,
): Promise<string | undefined> {
  const oldest = semver.minVersion(range)!;
  const tooOld = `is too old for inkproof, which needs ${oldest.major}.${oldest.minor} or later`;
  if (name === 'node') return `${tooOld}, so ${adviseOnNode()}`;

  const owner = findOwner(resolve(folder), name);
  // A fork numbers its releases as it likes, and an upgrade would replace it.
  if (isFork(owner, name)) return undefined;
  const agent = await findPackageManager(owner.folder);
  const add = (words: string[]): string =>
    (owner.folder === process.cwd() ? '' : `${formatCommand(['cd', owner.folder])} && `) +
    addCommand(agent, words, owner.folder);
  if (!semver.valid(version) || semver.gtr(version, range))
    return `is newer than this inkproof knows, so run: ${add(['-D', 'inkproof@latest'])}`;
  if (name === 'vitest') return `${tooOld}, so run: ${add(['-D', ...planVitest(owner)])}`;

  const specs = planInk(owner);
  // Without --force, npm refuses the new React because of the old Ink's peer range, even when one command
  // upgrades both.
  const force = agent === 'npm' && specs.length > 1 ? ['--force'] : [];
  return `${tooOld}, so run: ${add([...force, ...specs])}`;
}

/** The package that declares a dependency. In a workspace it may be above the one that uses it. */
interface Owner {
  folder: string;
  declared: Record<string, string>;
}

function findOwner(start: string, name: string): Owner {
  const packages = foldersUpward(start).filter((folder) => existsSync(join(folder, 'package.json')));
  let nearest: Owner | undefined;
  for (const folder of packages) {
    const owner = { folder, declared: declaredIn(readManifest(folder)) };
    if (name in owner.declared) return owner;
    nearest ??= owner;
    if (existsSync(join(folder, '.git'))) break;
  }
  return nearest ?? { folder: start, declared: {} };
}

function isFork({ folder, declared }: Owner, name: string): boolean {
  const alias = /^npm:(@?[^@]+)/.exec(declared[name] ?? '')?.[1];
  return (findInstalled(folder, name)?.name ?? alias ?? name) !== name;
}

/** Each spec has its minor version, because pnpm keeps an installed 3.0 when it is asked for `@3`. */
function planVitest(owner: Owner): string[] {
  // These are released with vitest, and most of them take only its exact version as their peer.
  const companions = Object.keys(owner.declared).filter((name) =>
    /^(vite-node|@vitest\/(browser|coverage-(v8|istanbul)|expect|runner|snapshot|spy|ui|utils|web-worker))$/.test(
      name,
    ),
  );
  return ['vitest', ...companions].map((name) => `${name}@^3.2.4`);
}

/** Ink 4 and 5 run only on React 18, and later ones only on React 19, so the two are planned together. */
function planInk(owner: Owner): string[] {
  const isOutside = (name: string, range: string): boolean => {
    const version = versionOf(owner, name);
    return version !== undefined && !semver.satisfies(version, range, { includePrerelease: true });
  };
  const react = isOutside('ink', '<6') ? '19.3.0' : '18.3.1';
  const major = String(semver.major(react));
  const movesInk = isOutside('ink', '>=4.4.0') && !isFork(owner, 'ink');
  const companions = Object.entries({ '@types/react': `${major}.0.0`, ...(movesInk ? firstForInk4 : {}) });
  return [
    ...(movesInk ? ['ink@^4.4.1'] : []),
    ...(isOutside('react', major) || !movesInk ? [`react@^${react}`] : []),
    ...companions
      .filter(([name, first]) => name in owner.declared && isOutside(name, `>=${first}`))
      .map(([name, first]) => `${name}@^${first}`),
  ];
}

/** The first release of each common Ink library that works with Ink 4. */
const firstForInk4 = {
  'ink-big-text': '2.0.0',
  'ink-gradient': '3.0.0',
  'ink-link': '3.0.0',
  'ink-select-input': '5.0.0',
  'ink-spinner': '5.0.0',
  'ink-testing-library': '3.0.0',
  'ink-text-input': '5.0.1',
};

/** The installed version, or before an install the lowest declared one. */
function versionOf({ folder, declared }: Owner, name: string): string | undefined {
  const range = semver.validRange(declared[name]);
  return findInstalled(folder, name)?.version ?? (range ? semver.minVersion(range)?.version : undefined);
}

/** The path of the running Node shows which tool installed it. */
function adviseOnNode(): string {
  const tools: [RegExp, string][] = [
    [/[\\/]\.?nvm[\\/]/, 'nvm install 24'],
    [/[\\/]\.?fnm[\\/_]/, 'fnm use --install-if-missing 24'],
    [/[\\/]\.?volta[\\/]/i, 'volta install node@24'],
    [/[\\/]mise[\\/]/, 'mise use node@24'],
  ];
  const command = tools.find(([path]) => path.test(process.execPath))?.[1];
  return command ? `run: ${command}` : 'install Node 24 from nodejs.org, or with nvm run: nvm install 24';
}
