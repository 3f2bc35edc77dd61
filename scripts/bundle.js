// Writes the JavaScript in dist, beside the types that tsc has put there. Each test file loads inkproof again, and
// each command starts anew, so both are much quicker with a few large modules than with hundreds of small ones.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeFileSync } from 'atomically';
import { build } from 'esbuild';
import { licensesOf } from './licenses.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const [src, dist] = [join(root, 'src'), join(root, 'dist')];
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** The modules that users import, and those that inkproof finds by their paths. */
const libraryEntries = [
  ...Object.values(manifest.exports).flatMap((path) => /^\.\/dist\/(.*)\.js$/.exec(path)?.[1] ?? []),
  'assert/picture',
  'process/leftovers/sweep',
  'scenario/fake-command-child',
  'vitest/prepare-file',
  'vitest/review/review',
  'vitest/run/global-setup',
  'vitest/warm/entry',
];

/** Libraries that the source requires at first use. Each has a file of its own, so that most runs never read it. */
const lateLibraries = {
  'ajv/dist/2020.js': 'ajv',
  'ajv-formats/dist/formats.js': 'ajv-formats',
  '@eslint-community/regexpp': 'regexpp',
  yaml: 'yaml',
};

/** Stands for the way from a bundle to dist, which is known only once the code has been split into files. */
const TO_DIST = '<way to dist>';

const withLibraries = {
  external: ['vitest'],
  // The CommonJS libraries require Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  plugins: [relocate(lateLibraries)],
};

const results = await Promise.all([
  bundle(libraryEntries, { packages: 'external', splitting: true, chunkNames: 'chunks/[name]-[hash]' }),
  // vitest runs this file itself, and has to see just one import in it.
  bundle(['vitest/setup'], { bundle: false }),
  bundle(['cli/main'], { ...withLibraries, splitting: true, chunkNames: 'cli/[name]-[hash]' }),
  bundle(['vitest/matchers/contract-check'], withLibraries),
  bundle([], {
    entryPoints: Object.entries(lateLibraries).map(([name, out]) => ({ in: name, out: `cli/${out}` })),
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    conditions: ['require'],
    minifyWhitespace: true,
  }),
  bundle(['report/page/client'], { platform: 'browser', target: 'es2023' }),
]);

const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const outputs = [
  ...results.flatMap(({ outputFiles }) => outputFiles),
  { path: join(dist, 'cli/THIRD-PARTY-LICENSES.txt'), text: licensesOf(inputs, root) },
];
for (const { path, text } of outputs) {
  const code = text.replaceAll(TO_DIST, way(dirname(path), dist));
  writeFileSync(path, code, { fsync: false, mode: code.startsWith('#!') ? 0o755 : 0o644 });
}
removeStale(outputs.map(({ path }) => relative(dist, path)));

function bundle(entries, options) {
  return build({
    absWorkingDir: root,
    entryPoints: entries.map((name) => ({ in: `src/${name}.ts`, out: name })),
    outdir: dist,
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    metafile: true,
    write: false,
    plugins: [relocate({})],
    ...options,
  });
}

/** A module keeps the URL that it would have by itself, from which it finds templates, contracts and other entries. */
function relocate(libraries) {
  const onLoad = ({ path }) => {
    const url = `${TO_DIST}/${way(src, path).replace(/\.ts$/, '.js')}`;
    const contents = readFileSync(path, 'utf8')
      .replaceAll(/(?<=createRequire\(import\.meta\.url\)\(\s*')[^']+/g, (name) =>
        libraries[name] ? way(dirname(path), join(src, 'cli', `${libraries[name]}.cjs`)) : name,
      )
      .replaceAll('import.meta.url', `new URL(${JSON.stringify(url)}, import.meta.url).href`);
    return { contents, loader: 'ts' };
  };
  return { name: 'relocate', setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, onLoad) };
}

function way(from, to) {
  return ['.', ...relative(from, to).split(sep).filter(Boolean)].join('/');
}

/** Neither tool deletes, so what an earlier build wrote would stay in dist and be packed. */
function removeStale(written) {
  for (const path of readdirSync(dist, { recursive: true })) {
    const isWritten = written.some((file) => file === path || file.startsWith(path + sep));
    const hasSource = !path.startsWith('cli') && existsSync(join(src, path.replace(/\.d\.ts$/, '.ts')));
    if (!isWritten && !hasSource) rmSync(join(dist, path), { recursive: true, force: true });
  }
}
