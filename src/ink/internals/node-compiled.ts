// Spares a warm worker from reading and compiling the same text again for each test file. What is remembered here
// depends on a module's text alone, so the module is still evaluated afresh. The process needs --expose-internals.
import { readFileSync, statSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { requireMembers } from '../../host/members.js';

const require = createRequire(import.meta.url);
// Taken now, since a test may mock them.
const [read, stat, decoder] = [readFileSync, statSync, new TextDecoder()];

interface Loading {
  format?: string | undefined;
  source?: unknown;
  importAttributes?: object;
}

interface Compiled {
  /** Missing if the text is an ES module. */
  function?: unknown;
  sourceMapURL?: string;
}

const node = {
  loader: require('internal/modules/esm/loader').getOrInitializeCascadedLoader() as {
    load: (url: string, context: Loading) => Loading | Promise<Loading>;
  },
  commonJs: Module.prototype as unknown as {
    _compile: (this: object, text: string, file: string, format?: string) => unknown;
  },
  compiler: Reflect.get(process, 'binding')('contextify') as {
    compileFunctionForCJSLoader: (text: string, file: string, isSea: false, detectsEsm: true) => Compiled;
  },
};
requireMembers('Node', node, {
  function: ['loader.load', 'commonJs._compile', 'compiler.compileFunctionForCJSLoader'],
});

/** While `isAllowed`, each module is read and compiled only when its file is new or has changed. */
export function rememberModuleTexts(isAllowed: () => boolean): void {
  rememberSources(isAllowed);
  rememberCommonJsBodies(isAllowed);
  rememberCommonJsNames();
}

/** Node 20 reads each imported file with four trips to the thread pool, which take longer than compiling it. */
function rememberSources(isAllowed: () => boolean): void {
  const { loader } = node;
  const { load } = loader;
  const known = new Map<string, { path: string; changedAt: number; loaded: Loading | Promise<Loading> }>();
  loader.load = (url, context): Loading | Promise<Loading> => {
    const isPlain = url.startsWith('file:') && Object.keys(context.importAttributes ?? {}).length === 0;
    if (!isPlain || !isAllowed()) return load.call(loader, url, context);
    const path = known.get(url)?.path ?? fileURLToPath(url);
    const changedAt = stat(path).ctimeMs;
    if (known.get(url)?.changedAt !== changedAt) {
      const source = context.format === 'module' ? decoder.decode(read(path)) : undefined;
      known.set(url, { path, changedAt, loaded: load.call(loader, url, { ...context, source }) });
    }
    return known.get(url)!.loaded;
  };
}

const BODY = 'inkproof.body';
const CALL_BODY = `const body = module['${BODY}']; delete module['${BODY}']; return body.apply(this, arguments);`;

/**
 * A CommonJS module is a function that Node calls to evaluate it, and V8 remembers the compiled code of ES modules
 * only. So the function is kept, and Node is handed a line that calls it.
 */
function rememberCommonJsBodies(isAllowed: () => boolean): void {
  const { commonJs } = node;
  const { _compile: compile } = commonJs;
  const known = new Map<string, { text: string; compiled: Compiled }>();
  const wrapping = Module.wrap('');
  commonJs._compile = function (text, file, format): unknown {
    // Packages such as rewire change the wrapping to reach a module's variables.
    const isPlain = (format ?? 'commonjs') === 'commonjs' && Module.wrap('') === wrapping;
    if (!isPlain || !isAllowed()) return compile.call(this, text, file, format);
    if (known.get(file)?.text !== text) known.set(file, { text, compiled: tryToCompile(text, file) });
    const { function: body, sourceMapURL } = known.get(file)!.compiled;
    // Node reads a source map only from the text that it is handed.
    if (!body || (sourceMapURL && process.sourceMapsEnabled)) return compile.call(this, text, file, format);
    Reflect.set(this, BODY, body);
    return compile.call(this, CALL_BODY, file, format);
  };
}

/** A syntax error is left for Node to find and report. */
function tryToCompile(text: string, file: string): Compiled {
  try {
    return node.compiler.compileFunctionForCJSLoader(text, file, false, true);
  } catch {
    return {};
  }
}

/** To import a CommonJS module, Node scans it for the names that it exports. Node 24 does that natively, and fast. */
function rememberCommonJsNames(): void {
  const id = 'internal/deps/cjs-module-lexer/lexer';
  if (!Module.isBuiltin(id)) return;
  const lexer = require(id) as { parse: (text: string) => unknown };
  const { parse } = lexer;
  const known = new Map<string, unknown>();
  lexer.parse = (text): unknown => known.get(text) ?? known.set(text, parse(text)).get(text);
}
