import { join } from 'node:path';
import { declaredIn, readManifest } from '../../host/packages/manifest.js';
import { findPackageManager } from '../../host/packages/package-manager.js';
import { runBuildStep } from './build-step.js';

/** How a project's scripts are run, and how its tarball is made. */
export interface Packer {
  run: string[];
  /** The command that writes one tarball into `folder`. */
  pack(folder: string): string[];
  /** Whether it works only in a project that it has itself installed, as Yarn 2 and later do. */
  needsOwnInstall?: boolean;
}

/**
 * The project's own package manager makes the tarball that gets published. Only it knows what to put in place of
 * `workspace:` and `catalog:` versions, and which fields of `publishConfig` to apply.
 */
export async function findPacker(project: string, timeout: number): Promise<Packer> {
  const agent = await findPackageManager(project);
  if (agent === 'npm') return npmPacker();
  const own = packers[agent];
  if (!own) return npmAsStandIn;
  const name = own.run[0]!;
  try {
    // `pnpm --version` succeeds even if pnpm can't fetch the version that the project asks for.
    await runBuildStep([name, name === 'pnpm' ? 'root' : '--version'], project, timeout);
    return own;
  } catch (cause) {
    const field = findFieldThatNpmIgnores(project);
    if (!field) return npmAsStandIn;
    throw new Error(`installPacked: only ${name} can pack ${field}, and ${name} does not run here.`, {
      cause,
    });
  }
}

function npmPacker(...flags: string[]): Packer {
  return { run: ['npm', 'run', ...flags], pack: (to) => ['npm', 'pack', ...flags, '--pack-destination', to] };
}

// Without --force, npm refuses to run where `devEngines` names another package manager.
const npmAsStandIn = npmPacker('--force');

const packers: Record<string, Packer> = {
  pnpm: { run: ['pnpm', 'run'], pack: (folder) => ['pnpm', 'pack', '--pack-destination', folder] },
  bun: { run: ['bun', 'run'], pack: (folder) => ['bun', 'pm', 'pack', '--destination', folder] },
  // Yarn 1 changes nothing in a package.json as it packs.
  yarn: { ...npmAsStandIn, run: ['yarn', 'run'] },
  'yarn@berry': {
    run: ['yarn', 'run'],
    pack: (folder) => ['yarn', 'pack', '--out', join(folder, 'package.tgz')],
    needsOwnInstall: true,
  },
};

function findFieldThatNpmIgnores(project: string): string | undefined {
  const manifest = readManifest(project);
  const field = ['bin', 'main', 'exports', 'imports', 'type', 'directory'].find(
    (name) => name in (manifest.publishConfig ?? {}),
  );
  if (field) return `publishConfig.${field}`;
  const versions = Object.values(declaredIn({ ...manifest, devDependencies: {} }));
  return versions.some((version) => version.startsWith('catalog:')) ? 'a catalog: version' : undefined;
}
