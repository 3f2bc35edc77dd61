import semver from 'semver';
import { supported } from '../json/supported.js';
import type { Installer } from './installer.js';
import { findInstalled, type Project } from './project.js';

export interface Requirements {
  /** A sentence for each package that is missing or unsupported. */
  problems: string[];
  /** What puts them right, in order. */
  commands: string[];
  hasUnsupported: boolean;
}

export function checkRequirements(project: Project, installer: Installer): Requirements {
  const problems: string[] = [];
  const upgrades = new Set<string>();
  const additions = { runtime: [] as string[], development: [] as string[] };
  let needsInstall = false;

  for (const [name, { title, spec, kind }] of Object.entries(needed)) {
    const range = supported[name as keyof typeof supported]?.range;
    const unfit = range === undefined ? undefined : findUnfit(project, name, range);
    if (unfit) {
      const verdict = semver.gtr(unfit, range!) ? 'too new' : 'too old';
      problems.push(`${title} ${unfit.version} is ${verdict}: inkproof needs ${range}.`);
      upgrades.add(spec);
    } else if (!findInstalled(project.folder, name)) {
      problems.push(`${title} is not installed.`);
      if (name in project.declared) needsInstall = true;
      else additions[kind].push(spec);
    }
  }
  // Ink and React are peers of these, so they have to move in the same command.
  for (const [name, { leader, major }] of Object.entries(followers)) {
    if (upgrades.has(leader) && name in project.declared && findUnfit(project, name, `>=${major}`))
      upgrades.add(`${name}@${major}`);
  }

  const runtime = [...upgrades, ...additions.runtime];
  const commands: string[] = [];
  const force = installer.name === 'npm' && upgrades.size > 1 ? ['--force'] : [];
  if (force.length > 0)
    problems.push('npm upgrades packages that are peers of each other only with --force.');
  if (runtime.length > 0) commands.push([installer.add, ...force, ...runtime].join(' '));
  if (additions.development.length > 0)
    commands.push(`${installer.add} -D ${additions.development.join(' ')}`);
  if (needsInstall && commands.length === 0) commands.push(`${installer.name} install`);
  return { problems, commands, hasUnsupported: upgrades.size > 0 };
}

// These majors run on every Node that inkproof supports. The later ones need Node 22.
const needed = {
  ink: { title: 'Ink', spec: 'ink@6', kind: 'runtime' },
  react: { title: 'React', spec: 'react@19', kind: 'runtime' },
  vitest: { title: 'vitest', spec: 'vitest@4', kind: 'development' },
  inkproof: { title: 'inkproof', spec: 'inkproof', kind: 'development' },
} as const;

const followers = {
  '@types/react': { leader: needed.react.spec, major: 19 },
  'ink-testing-library': { leader: needed.ink.spec, major: 4 },
  '@vitest/coverage-v8': { leader: needed.vitest.spec, major: 4 },
  '@vitest/coverage-istanbul': { leader: needed.vitest.spec, major: 4 },
  '@vitest/ui': { leader: needed.vitest.spec, major: 4 },
};

/** The installed version if it is outside `range`. Before an install, the lowest declared one if none fits. */
function findUnfit(project: Project, name: string, range: string): semver.SemVer | null {
  const installed = findInstalled(project.folder, name)?.version;
  if (installed !== undefined)
    return semver.satisfies(installed, range, { includePrerelease: true }) ? null : semver.parse(installed);
  const declared = semver.validRange(project.declared[name]);
  return declared === null || semver.intersects(declared, range) ? null : semver.minVersion(declared);
}
