import { existsSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Metafile, type OnLoadResult, type Plugin, transform } from 'esbuild';
import { takeShortcuts } from './shortcuts.js';

/*
 * Joins the ES modules of a test run's dependencies into a few files, since it is Node's cost for each module
 * that makes Ink slow to import. CommonJS, React included, stays where it is and in Node's own cache.
 */

export interface BundleRequest {
  /** The files that tests and the app import. */
  entries: string[];
  /** Files that another bundle already holds, each with the file to import in its place. */
  shared: Record<string, string>;
  /** Export conditions on top of Node's own. */
  conditions: string[];
}

export interface Built {
  /** Each bundled entry's file name in the output folder. */
  outputs: Record<string, string>;
  /** Every file that was read. */
  inputs: string[];
}

export async function buildBundle(request: BundleRequest, folder: string): Promise<Built> {
  const packages = new Packages();
  const first = await attempt(request, folder, packages, new Set());
  // What Node has to load itself also loads its imports itself, and those must not exist twice.
  const native = reachable(first.metafile, first.unmovable);
  const { outputs } = native.size === 0 ? first : await attempt(request, folder, packages, native);
  return {
    outputs,
    inputs: [...Object.keys(first.metafile.inputs).map((file) => resolve('/', file)), ...packages.manifests],
  };
}

/** These must be the copies that the runner itself has loaded. */
const runnersOwn = /[\\/]node_modules[\\/](vitest|@vitest|vite|chai|esbuild|@esbuild)[\\/]/;
/** An import whose target is worked out at run time, and so relative to the file's own place. */
const computedImport =
  /\bimport\.meta\.resolve\b|(?<![.\w$])import\((?!\s*(?:\/\*[^*]*\*\/\s*)?(?:'[^']*'|"[^"]*")\s*[,)]|\))/;

async function attempt(
  { entries, shared, conditions }: BundleRequest,
  folder: string,
  packages: Packages,
  native: ReadonlySet<string>,
): Promise<{ outputs: Built['outputs']; metafile: Metafile; unmovable: string[] }> {
  const unmovable: string[] = [];
  const staysOut = (file: string): boolean => native.has(file) || runnersOwn.test(file);
  const points = entries
    .filter((file) => !staysOut(file) && packages.isModule(file))
    .map((file, index) => ({
      in: file,
      out: `${packages.nameOf(file)}-${basename(file, extname(file))}-${index}`,
    }));

  const plugin: Plugin = {
    name: 'inkproof',
    setup(bundler): void {
      const isPlain = native.size === 0 && Object.keys(shared).length === 0;
      bundler.onResolve(
        { filter: isPlain ? /^[^./]|\.cjs$/ : /./ },
        async ({ path, pluginData, importer, kind, resolveDir }) => {
          if (pluginData === 'inner' || kind === 'entry-point' || isBuiltin(path)) return undefined;
          const found = await bundler.resolve(path, { importer, kind, resolveDir, pluginData: 'inner' });
          // An optional package that is not installed fails at run time, if at all, as it would have.
          if (found.errors.length > 0 || found.external) return { path, external: true };
          const outside = shared[found.path] ?? (staysOut(found.path) ? found.path : undefined);
          // Only Node can list what a star takes from CommonJS.
          const isStarred =
            !packages.isModule(found.path) &&
            readFileSync(importer, 'utf8').replaceAll('"', "'").includes(`* from '${path}'`);
          if (outside ?? isStarred)
            return { path: pathToFileURL(outside ?? found.path).href, external: true };
          // A path from here would lose its package's type, which decides what a default import of CommonJS gives.
          return undefined;
        },
      );
      bundler.onLoad({ filter: /\.([cm]?js|node)$/ }, async ({ path }): Promise<OnLoadResult> => {
        if (!packages.isModule(path)) {
          packages.refuseIfItNeedsInk(path);
          return { contents: `module.exports = __requireFile(${JSON.stringify(path)});`, loader: 'js' };
        }
        let contents = takeShortcuts(path, readFileSync(path, 'utf8'));
        if (contents.includes('import.meta') || computedImport.test(contents)) {
          const place = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
          const define = Object.fromEntries(
            Object.entries(place).map(([key, value]) => [`import.meta.${key}`, JSON.stringify(value)]),
          );
          // It also drops comments, where a type annotation can look like an import.
          ({ code: contents } = await transform(contents, {
            define,

            legalComments: 'none',
          }));
          if (computedImport.test(contents) || contents.includes('import.meta')) unmovable.push(path);
        }
        return { contents, loader: 'js' };
      });
    },
  };

  const { metafile } = await build({
    entryPoints: points,
    outdir: folder,
    absWorkingDir: resolve('/'),
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    conditions: [...conditions, 'module-sync', 'node-addons'],
    mainFields: ['main'],
    tsconfigRaw: {},
    keepNames: true,
    // A module that looks for `require` must not find esbuild's stand-in.
    define: { require: 'globalThis.require' },
    charset: 'ascii',
    metafile: true,
    logLevel: 'silent',
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const __requireFile = __createRequire(import.meta.url);",
    },
    plugins: [plugin],
  });
  return {
    outputs: Object.fromEntries(points.map((point) => [point.in, `${point.out}.js`])),
    metafile,
    unmovable,
  };
}

function reachable({ inputs }: Metafile, roots: string[]): Set<string> {
  const imports = new Map(Object.entries(inputs).map(([file, input]) => [resolve('/', file), input.imports]));
  const reached = new Set(roots);
  for (const file of reached)
    for (const { path, external } of imports.get(file) ?? []) if (!external) reached.add(resolve('/', path));
  return reached;
}

interface Manifest {
  name?: string;
  type?: string;
  dependencies?: object;
  peerDependencies?: object;
}

/** Reads each `package.json` once. */
class Packages {
  readonly manifests: string[] = [];
  readonly #nearest = new Map<string, Manifest>();

  isModule(file: string): boolean {
    return file.endsWith('.mjs') || (file.endsWith('.js') && this.#of(dirname(file)).type === 'module');
  }

  nameOf(file: string): string {
    return (this.#of(dirname(file)).name ?? 'module').replace(/\W+/g, '-');
  }

  /** Its `import('ink')` would be out of sight, and would load a second Ink. */
  refuseIfItNeedsInk(file: string): void {
    const { name, dependencies, peerDependencies } = this.#of(dirname(file));
    if ('ink' in { ...dependencies, ...peerDependencies })
      throw new Error(`${name} is CommonJS and loads Ink itself.`);
  }

  #of(folder: string): Manifest {
    let manifest = this.#nearest.get(folder);
    if (manifest) return manifest;
    const file = join(folder, 'package.json');
    if (existsSync(file)) {
      this.manifests.push(file);
      manifest = JSON.parse(readFileSync(file, 'utf8')) as Manifest;
    } else
      manifest =
        dirname(folder) === folder || basename(folder) === 'node_modules' ? {} : this.#of(dirname(folder));
    this.#nearest.set(folder, manifest);
    return manifest;
  }
}
