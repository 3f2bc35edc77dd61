import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestProject, Vitest } from 'vitest/node';
import { findInNodeModules, findUpward, readManifest } from '../../host/packages/manifest.js';
import { viteOf } from '../../host/runners/vitest.js';

const OWN_FOLDER = fileURLToPath(new URL('../..', import.meta.url));

/**
 * The test files that use inkproof's screens: those whose imports, or whose set-up files' imports, lead to them.
 * Vite follows the imports, with the project's aliases. It keeps what it transforms, so the run does not do that again.
 */
export async function findScreenFiles(
  vitest: Vitest,
  project: TestProject,
  testFiles: string[],
): Promise<string[]> {
  const modules = new Map<string, Promise<Imports>>();
  async function leadsToScreens(start: string[]): Promise<boolean> {
    const seen = new Set(start);
    // Level by level, because a file that uses screens nearly always shows it within two.
    for (let level = start; level.length > 0;) {
      for (const id of level) if (!modules.has(id)) modules.set(id, readImports(project, id));
      const found = await Promise.all(level.map((id) => modules.get(id)!));
      if (found.some(({ hasScreens }) => hasScreens)) return true;
      level = found.flatMap(({ sources }) => sources).filter((id) => !seen.has(id) && seen.add(id));
    }
    return false;
  }

  if (testFiles.length === 0) return [];
  const isInSetup = await leadsToScreens(project.config.setupFiles.filter((file) => !ownEntryOf(file)));
  const verdicts = await Promise.all(testFiles.map(async (file) => isInSetup || leadsToScreens([file])));
  // A global set-up has yet to run, and may generate a module that has just been transformed.
  const globalSetups = [project.config, vitest.config].flatMap((config) => config.globalSetup ?? []);
  if (globalSetups.some((file) => !ownEntryOf(file))) viteOf(project).moduleGraph.invalidateAll();
  return testFiles.filter((_, index) => verdicts[index]);
}

interface Imports {
  hasScreens: boolean;
  /** The project's own modules, which may lead further. */
  sources: string[];
}

async function readImports(project: TestProject, id: string): Promise<Imports> {
  const vite = viteOf(project);
  // A file that does not compile is reported when its test loads it.
  const transformed = await vite.transformRequest(id, { ssr: true }).catch(() => undefined);
  const { code = '', deps = [], dynamicDeps = [] } = transformed ?? {};
  const imports: Imports = { hasScreens: false, sources: [] };
  for (const url of [...deps, ...dynamicDeps]) {
    const file = url.startsWith('/@fs/')
      ? url.replace(/^\/@fs(\/(?=\w:))?/, '')
      : join(project.config.root, url);
    const entry = ownEntryOf(file) ?? /^inkproof(\/.*)?$/.exec(url)?.[0];
    if (entry !== undefined) imports.hasScreens ||= takesScreens(entry, code);
    else if (/[\\/]node_modules[\\/]/.test(file)) imports.hasScreens ||= dependsOnInkproof(file);
    else if (url.startsWith('/')) imports.sources.push(url.replace(/^\/@id\//, '').replace('__x00__', '\0'));
    else {
      // Under vitest 2 and 3, a package keeps its bare name.
      const importer = (await vite.moduleGraph.getModuleByUrl(id, true))?.file ?? id;
      const folder = findInNodeModules(dirname(importer), /^(@[^/]+\/)?[^/]*/.exec(url)![0]);
      if (folder) imports.hasScreens ||= dependsOnInkproof(folder);
    }
  }
  return imports;
}

/** The name that a file of inkproof's is imported by, such as `inkproof/process`. */
function ownEntryOf(file: string): string | undefined {
  const path = resolve(file);
  const inner = path.startsWith(OWN_FOLDER)
    ? path.slice(OWN_FOLDER.length)
    : path.split(/node_modules.inkproof.dist./)[1];
  return (
    inner &&
    join('inkproof', inner)
      .replaceAll('\\', '/')
      .replace(/(\/index)?\.js$/, '')
  );
}

function takesScreens(entry: string, code: string): boolean {
  const passesAllOn = code.includes('__vite_ssr_exportAll__');
  if (entry === 'inkproof/process') return passesAllOn || code.includes('spawnScreen');
  // The main entry has two functions for streams as well.
  const isForStreams =
    /[rR]edact(ed)?Ndjson/.test(code) &&
    !passesAllOn &&
    !/render[A-Z]|Snapshot(Kit)?\b(?<!Match\w*)|normalizeFrame|explore/.test(code);
  return entry === 'inkproof/register' || (entry === 'inkproof' && !isForStreams);
}

/** A team may keep its kit in a package of its own, whose imports Vite does not see. */
function dependsOnInkproof(file: string): boolean {
  const folder = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0];
  if (!folder || findUpward(folder, 'package.json') !== folder) return false;
  const { dependencies, peerDependencies } = readManifest(folder);
  return 'inkproof' in { ...dependencies, ...peerDependencies };
}
