import { createHash, randomUUID } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { BundleRequest } from './build.js';

/** Each entry, with the file to import in its place: itself, if it could not be bundled. */
export type Redirects = Record<string, string>;

interface LastBuild {
  entries: string[];
  redirects: Redirects;
  /** The build's own folder, which no later build writes to: another run may still be reading it. */
  folder: string;
  stamps: Record<string, string>;
}

const DAY = 86_400_000;

/** A bundle that holds the entries, built anew unless every file and folder that went into the last one is unchanged. */
export async function provideBundle(request: BundleRequest, cache: string): Promise<Redirects> {
  const key = createHash('sha1')
    .update(JSON.stringify([request.shared, request.conditions]))
    .digest('hex');
  const file = join(cache, `${key}.json`);
  const last = existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as LastBuild) : undefined;
  const isCurrent =
    last &&
    existsSync(last.folder) &&
    Object.entries(last.stamps).every(([path, stamp]) => stampOf(path) === stamp);
  if (isCurrent && request.entries.every((entry) => last.entries.includes(entry))) {
    for (const path of [file, last.folder]) utimesSync(path, new Date(), new Date());
    return last.redirects;
  }

  // A run of one file keeps what the whole suite needs.
  const entries = [...new Set([...(isCurrent ? last.entries : []), ...request.entries])].sort();
  const folder = join(cache, randomUUID());
  mkdirSync(folder, { recursive: true });
  for (const old of readdirSync(cache).map((name) => join(cache, name)))
    if (Date.now() - (statSync(old, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > DAY)
      rmSync(old, { recursive: true, force: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');

  const [{ buildBundle }, { writeFile }] = await Promise.all([import('./build.js'), import('atomically')]);
  const { outputs, inputs } = await buildBundle({ ...request, entries }, folder).catch((error: unknown) => {
    rmSync(folder, { recursive: true });
    throw error;
  });
  const redirects = Object.fromEntries(
    entries.map((entry) => [entry, outputs[entry] ? join(folder, outputs[entry]) : entry]),
  );
  const watched = withFolders([...inputs, ...entries]).add(
    fileURLToPath(new URL('build.js', import.meta.url)),
  );
  const stamps = Object.fromEntries(Array.from(watched, (path) => [path, stampOf(path)]));
  await writeFile(file, JSON.stringify({ entries, redirects, folder, stamps } satisfies LastBuild), {
    fsync: false,
  });
  return redirects;
}

/** A folder changes when a package is added beside or under it, which can change what an import resolves to. */
function withFolders(files: string[]): Set<string> {
  const paths = new Set(files);
  for (const path of paths) {
    const parent = dirname(path);
    if (parent.includes(`${sep}node_modules${sep}`)) paths.add(parent);
    // pnpm can point a link at a version that it already has, and touches only this.
    if (basename(path) === '.pnpm') paths.add(join(path, 'lock.yaml'));
  }
  return paths;
}

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : 'absent';
}
