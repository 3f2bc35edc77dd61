// The private parts of Node's module loaders with which a warm worker forgets a test file's modules.
// The process needs --expose-internals.
import Module, { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { requireMembers } from '../../host/members.js';

const require = createRequire(import.meta.url);
const { keys, delete: remove } = Map.prototype as {
  keys: () => MapIterator<string>;
  delete: (url: string) => boolean;
};

interface Builtin {
  id: string;
  compileForPublicLoader: () => object;
}

const node = {
  loader: require('internal/modules/esm/loader').getOrInitializeCascadedLoader() as {
    loadCache: { get(url: string): { module?: { getStatus(): number } } | undefined };
  },
  builtin: Object.getPrototypeOf(require('internal/modules/helpers').loadBuiltinModule('fs')) as Builtin,
  commonJs: Module as unknown as {
    builtinModules: readonly string[];
    _cache: Record<string, unknown>;
    _pathCache: Record<string, unknown>;
    _load(request: string, parent: unknown): unknown;
    _resolveFilename: (request: string, parent: unknown) => string;
  },
};
requireMembers('Node', node, {
  function: [
    'loader.loadCache.get',
    'builtin.compileForPublicLoader',
    'commonJs._load',
    'commonJs._resolveFilename',
  ],
  object: ['commonJs._cache', 'commonJs._pathCache'],
});
const { loader, builtin, commonJs } = node;
/** V8's status of a module that has run without an error. */
const EVALUATED = 4;

// A test, or a child that it forks, would see these signs of --expose-internals.
process.execArgv = process.execArgv.filter((flag) => flag !== '--expose-internals');
commonJs.builtinModules = Object.freeze(commonJs.builtinModules.filter((id) => !id.startsWith('internal/')));

/** Calls `listener` with the exports of each built-in module, before any test gets them. */
export function onBuiltin(listener: (exports: object | undefined, id: string) => void): void {
  const { compileForPublicLoader } = builtin;
  builtin.compileForPublicLoader = function (this: Builtin): object {
    const exports = compileForPublicLoader.call(this);
    if (!this.id.startsWith('internal/')) listener(exports, this.id);
    return exports;
  };
  // Neither this function nor a second import of a module comes that way.
  const get = process.getBuiltinModule.bind(process);
  process.getBuiltinModule = ((id: string) => {
    listener(get(id), id.replace('node:', ''));
    return get(id);
  }) as typeof get;
  for (const url of importedUrls()) if (url.startsWith('node:')) process.getBuiltinModule(url);
}

/**
 * The returned function makes Node forget each module that has been loaded since, but for the ES modules that `keeps`
 * names, and gives all their URLs. The next import evaluates such a module again, with Node's own loader.
 */
export function watchModules(keeps: (url: string) => boolean): () => string[] {
  const own = new Set([...importedUrls(), ...Object.keys(commonJs._cache)]);
  const { _resolveFilename: resolve } = commonJs;
  const requests: [string, unknown][] = [];
  let isForgetting = false;
  commonJs._resolveFilename = function (...args): string {
    if (isForgetting) throw forgotten;
    requests.push([args[0], args[1]]);
    return Reflect.apply(resolve, this, args);
  };

  return () => {
    const urls = importedUrls().filter((url) => !own.has(url) && !url.startsWith('node:'));
    const files = Object.keys(commonJs._cache).filter((file) => !own.has(file));
    for (const url of urls) {
      if (keeps(url) && loader.loadCache.get(url)?.module?.getStatus() === EVALUATED) own.add(url);
      // The cache's own `delete` only blanks an entry, and only from Node 22.
      else remove.call(loader.loadCache, url);
    }
    for (const file of files) delete commonJs._cache[file];
    for (const key of Object.keys(commonJs._pathCache)) delete commonJs._pathCache[key];
    // `require` has one more cache, which nothing exposes. With a stale entry, it takes a module that an import is
    // about to load for part of a circle, and gives it unevaluated. It drops an entry when it finds the module gone.
    isForgetting = true;
    for (const [request, parent] of requests.splice(0)) {
      try {
        commonJs._load(request, parent);
      } catch {}
    }
    isForgetting = false;
    return [...urls, ...files.map((file) => pathToFileURL(file).href)];
  };
}

const forgotten = new Error('The module was only to be forgotten.');

function importedUrls(): string[] {
  return [...keys.call(loader.loadCache)];
}
