import { copyFileSync, cpSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findUpward } from '../../host/packages/manifest.js';
import { rejectUnknownOptions } from '../../messages/suggest.js';
import { runBuildStep } from './build-step.js';
import { installPackage, packageInputs } from './npm-package.js';
import { oncePerRun, type Packed } from './once-per-run.js';
import { listSources } from './sources.js';

/** Configures `installPacked`. */
export interface PackedOptions {
  /**
   * Names the folder to build. It is a path or a URL. Under vitest's `projects`, the test's package is the
   * one that holds the project's root.
   * @default The test's own package.
   */
  project?: string | URL | undefined;
  /**
   * Gives the build command as a list of words, or `false` for none. With `bin`, nothing is built unless this
   * is given.
   * @default The package's `build` script.
   */
  build?: readonly string[] | false | undefined;
  /**
   * Names the executables of a project that is not an npm package. Each is a path in the project. The build
   * runs in place and has to make each of them anew, and then they are copied out. For files that are already
   * made, leave `build` out.
   * @default The package's `bin`.
   */
  bin?: Record<string, string> | undefined;
  /**
   * Limits each of building, packing and installing, in milliseconds.
   * @default 600000
   */
  timeout?: number | undefined;
}

/**
 * Builds, packs and installs your package, so that tests run what users get. An npm package is built in a
 * copy, without the files that git ignores. All the workers of a test run share one install.
 */
export async function installPacked(options: PackedOptions = {}): Promise<Packed> {
  rejectUnknownOptions('installPacked', options, ['project', 'build', 'bin', 'timeout']);
  const { build, bin, timeout = 600_000 } = options;
  const given = options.project ?? findOwnProject(bin !== undefined);
  const project = given instanceof URL ? fileURLToPath(given) : resolve(given);
  if (build && !Array.isArray(build)) {
    throw new TypeError(
      `installPacked: build is argv, such as ["go", "build"], not ${JSON.stringify(build)}.`,
    );
  }
  if (!existsSync(project)) throw new Error(`installPacked: there is no folder ${project}.`);
  if (!bin && !existsSync(join(project, 'package.json'))) {
    throw new Error(
      `installPacked: ${project} has no package.json. Give project, or build and bin for another kind.`,
    );
  }
  return await oncePerRun({
    name: JSON.stringify([project, build, bin]),
    patience: 4 * timeout,
    inputs: () => (bin ? binaryInputs(project, bin, Boolean(build)) : packageInputs(project, build)),
    make: (folder) =>
      bin
        ? buildBinaries(project, build, bin, folder, timeout)
        : installPackage(project, build, folder, timeout),
  });
}

/** Under vitest's `projects`, the working folder is the top of the workspace, so the plugin names each one's root. */
function findOwnProject(hasBinaries: boolean): string {
  const root = resolve(process.env['INKPROOF_PROJECT_ROOT'] ?? '.');
  return hasBinaries ? root : (findUpward(root, 'package.json') ?? root);
}

function binaryInputs(project: string, bin: Record<string, string>, isBuilt: boolean): string[] {
  const binaries = Object.values(bin).map((path) => resolve(project, path));
  return isBuilt ? listSources(project, 'tracked').filter((file) => !binaries.includes(file)) : binaries;
}

/**
 * Builds the binaries in the project, where the compiler keeps its cache, then copies them so that a later
 * build can't change them.
 */
async function buildBinaries(
  project: string,
  build: PackedOptions['build'],
  bin: Record<string, string>,
  folder: string,
  timeout: number,
): Promise<Packed> {
  const binaries = Object.values(bin).map((path) => resolve(project, path));
  // A build that has stopped making a binary would otherwise pass with the old one.
  const putBack = setAside(build ? binaries : [], folder);
  try {
    if (build) await runBuildStep(build, project, timeout);
    const missing = binaries.find((file) => !existsSync(file));
    if (missing) throw new Error(`installPacked: the build did not make ${missing}.`);
  } finally {
    putBack();
  }
  const copies = Object.keys(bin).map((name, index) => {
    const built = binaries[index]!;
    const copy = join(folder, String(index), basename(built));
    mkdirSync(join(folder, String(index)));
    copyFileSync(built, copy);
    return [name, copy] as const;
  });
  return { directory: folder, bin: Object.fromEntries(copies) };
}

/** Moves files into `folder`. The returned function puts back those that nothing has replaced. */
function setAside(files: string[], folder: string): () => void {
  const old = [...new Set(files)].filter(existsSync);
  // Not a rename, since the temp folder may be on another device.
  const move = (from: string, to: string): void => {
    cpSync(from, to, { verbatimSymlinks: true, preserveTimestamps: true });
    rmSync(from);
  };
  for (const [index, file] of old.entries()) move(file, join(folder, `old-${index}`));
  return () => {
    for (const [index, file] of old.entries())
      if (!existsSync(file)) move(join(folder, `old-${index}`), file);
  };
}
