import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  build,
  type BuildFailure,
  type BuildOptions,
  type Metafile,
  type PluginBuild,
  transform,
} from 'esbuild';
import { Packages } from './packages.js';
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

/** Builds, learns which imports have to be left to Node, and builds again until there are no more. Usually that is once. */
export async function buildBundle(request: BundleRequest, folder: string): Promise<Built> {
  const graph = new Graph(request.shared);
  for (;;) {
    const points = request.entries
      .filter((file) => graph.isMovable(file))
      .map((file, index) => ({
        in: file,
        out: `${graph.packages.nameOf(file).replace(/\W+/g, '-')}-${basename(file, extname(file))}-${index}`,
      }));
    const known = graph.leftToNode.size;
    const result = await build({
      ...options,
      entryPoints: points,
      outdir: folder,
      conditions: [...request.conditions, 'module-sync', 'node-addons'],
      plugins: [{ name: 'inkproof', setup: (bundler) => graph.attach(bundler) }],
    }).catch((failure: BuildFailure) => {
      graph.learnFromFailure(failure);
      if (graph.leftToNode.size === known) throw failure;
    });
    if (!result) continue;
    graph.learnFrom(result.metafile);
    if (graph.leftToNode.size > known || points.some((point) => !graph.isMovable(point.in))) continue;

    for (const { path, contents } of result.outputFiles) writeFileSync(path, contents);
    return {
      outputs: Object.fromEntries(points.map((point) => [point.in, `${point.out}.js`])),
      inputs: [...graph.read, ...graph.packages.manifests],
    };
  }
}

/** The point of each is that a module behaves as it does in Node. */
const options = {
  absWorkingDir: resolve('/'),
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  mainFields: ['main'],
  tsconfigRaw: {},
  keepNames: true,
  // A module that looks for `require` must not find esbuild's stand-in.
  define: { require: 'globalThis.require' },
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const __requireFile = __createRequire(import.meta.url);",
  },
  metafile: true,
  write: false,
  logLevel: 'silent',
} satisfies BuildOptions;

/** The runner's own packages, which must be the copies that it has loaded, and one that Ink names but seldom has. */
const neverBundled = /^(vitest|@vitest|vite|chai|esbuild|react-devtools-core)(\/|$)/;
/** An import whose target is worked out at run time, and so relative to the file's own place. */
const computedImport = /(?<![.\w$])import\((?!\s*(?:\/\*[^*]*\*\/\s*)?(?:'[^']*'|"[^"]*")\s*[,)]|\))/;

/** What is known so far of the modules and their imports. */
class Graph {
  readonly packages = new Packages();
  readonly read = new Set<string>();
  /** Imports, by importer and specifier, each with what to import in its place. */
  readonly leftToNode = new Map<string, { specifier: string; target: string }>();
  readonly #shared: BundleRequest['shared'];
  /** Modules that only work where they are. */
  readonly #fixed = new Set<string>();
  /** Those of them whose imports are not known yet, and which are bundled until they are. */
  readonly #newlyFixed = new Set<string>();

  constructor(shared: BundleRequest['shared']) {
    this.#shared = shared;
  }

  isMovable(file: string): boolean {
    return (
      !this.#isOutside(file) && this.packages.isModule(file) && !neverBundled.test(this.packages.nameOf(file))
    );
  }

  attach(bundler: PluginBuild): void {
    // A callback for every import would take longer than the build itself.
    const specifiers = Array.from(this.leftToNode.values(), ({ specifier }) =>
      specifier.replace(/[^\w/-]/g, '.'),
    );
    const filter = new RegExp(
      [neverBundled.source, ...new Set(specifiers.map((each) => `^${each}$`))].join('|'),
    );
    bundler.onResolve({ filter }, async ({ path, importer, kind, resolveDir, pluginData }) => {
      const target = this.leftToNode.get(`${importer}\0${path}`)?.target;
      if (target) return { path: target, external: true };
      if (pluginData || !neverBundled.test(path)) return undefined;
      const found = await bundler.resolve(path, { importer, kind, resolveDir, pluginData: true });
      return { path: found.path ? pathToFileURL(found.path).href : path, external: true };
    });
    bundler.onLoad({ filter: /\.([cm]?js|node)$/ }, async ({ path }) => ({
      contents: await this.#load(path),
      loader: 'js',
    }));
  }

  /** An optional package that is not installed fails at run time, if at all, as it would have. */
  learnFromFailure({ errors = [] }: Partial<BuildFailure>): void {
    for (const { text, location } of errors) {
      const specifier = /^Could not resolve "([^./].*)"$/.exec(text)?.[1];
      if (specifier && location) this.#leave(resolve('/', location.file), specifier, specifier);
    }
  }

  learnFrom({ inputs }: Metafile): void {
    const edges = new Map(
      Object.entries(inputs).map(([file, { imports }]) => [
        resolve('/', file),
        imports
          .filter(({ external }) => !external)
          .map(({ path, original }) => ({ to: resolve('/', path), specifier: original ?? path })),
      ]),
    );
    for (const file of edges.keys()) this.read.add(file);
    for (const file of this.#newlyFixed) this.#fixed.add(file);
    // What Node loads also loads its own imports, and those must not exist twice.
    for (const file of this.#fixed)
      for (const { to } of edges.get(file) ?? []) if (this.packages.isModule(to)) this.#fixed.add(to);
    for (const [importer, imports] of edges) {
      for (const { to, specifier } of imports) {
        if (this.#isOutside(to) || this.#isStarFromCommonJs(importer, specifier, to))
          this.#leave(importer, specifier, pathToFileURL(this.#shared[to] ?? to).href);
      }
    }
  }

  async #load(file: string): Promise<string> {
    if (!this.packages.isModule(file)) {
      this.packages.refuseIfItNeedsInk(file);
      return `module.exports = __requireFile(${JSON.stringify(file)});`;
    }
    const source = takeShortcuts(file, readFileSync(file, 'utf8'));
    if (!source.includes('import.meta') && !computedImport.test(source)) return source;
    const place = { url: pathToFileURL(file).href, filename: file, dirname: dirname(file) };
    const define = Object.fromEntries(
      Object.entries(place).map(([key, value]) => [`import.meta.${key}`, JSON.stringify(value)]),
    );
    // This also drops comments, where a type annotation can look like an import.
    const { code } = await transform(source, { define, legalComments: 'none' });
    if (computedImport.test(code) || code.includes('import.meta')) this.#newlyFixed.add(file);
    return code;
  }

  #isOutside(file: string): boolean {
    return this.#fixed.has(file) || file in this.#shared;
  }

  /** Only Node can list the names that this takes. */
  #isStarFromCommonJs(importer: string, specifier: string, target: string): boolean {
    if (this.packages.isModule(target) || !/\.c?js$/.test(target)) return false;
    return readFileSync(importer, 'utf8')
      .replace(/\s+/g, '')
      .replaceAll('"', "'")
      .includes(`*from'${specifier}'`);
  }

  #leave(importer: string, specifier: string, target: string): void {
    this.leftToNode.set(`${importer}\0${specifier}`, { specifier, target });
  }
}
