// Replaces tsc's dist/cli, and the check behind toSatisfyContract, with bundles. Each then starts by reading a
// few files and not hundreds.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = 'dist/cli';

/** Libraries that the source requires at first use. Each has a file of its own, so that most runs never read it. */
const lateLibraries = {
  'ajv/dist/2020.js': 'ajv',
  'ajv-formats/dist/formats.js': 'ajv-formats',
  '@eslint-community/regexpp': 'regexpp',
  yaml: 'yaml',
};

const common = { absWorkingDir: root, bundle: true, platform: 'node', target: 'node20.19', metafile: true };

const results = await Promise.all([
  bundle('src/cli/main.ts', { splitting: true }),
  bundle('src/vitest/matchers/contract-check.ts'),
  build({
    ...common,
    entryPoints: Object.entries(lateLibraries).map(([name, out]) => ({ in: name, out })),
    outdir,
    outExtension: { '.js': '.cjs' },
    conditions: ['require'],
    minifyWhitespace: true,
  }),
]);
const [inputs, outputs] = ['inputs', 'outputs'].map((side) =>
  results.flatMap(({ metafile }) => Object.keys(metafile[side])),
);

for (const name of readdirSync(join(root, outdir))) {
  if (!outputs.includes(`${outdir}/${name}`)) rmSync(join(root, outdir, name), { recursive: true });
}
writeFileSync(join(root, outdir, 'THIRD-PARTY-LICENSES.txt'), licensesOf(inputs));

function bundle(entry, options) {
  const folder = dirname(entry);
  const setup = (bundler) => bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => relocate(path, folder));
  return build({
    ...common,
    entryPoints: [entry],
    outdir: folder.replace('src', 'dist'),
    format: 'esm',
    // The command never runs the code that loads it.
    external: ['vitest'],
    // For the CommonJS libraries, which require Node's own modules.
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
    plugins: [{ name: 'relocate', setup }],
    ...options,
  });
}

/** A module keeps the URL of its compiled file, by which it finds templates and bundled contracts. */
function relocate(path, folder) {
  const fromBundle = (file) => relative(join(root, folder), file).replaceAll(sep, '/');
  const fromModule = (file) => `./${relative(dirname(path), file).replaceAll(sep, '/')}`;
  const compiled = fromBundle(path).replace(/\.ts$/, '.js');
  const contents = readFileSync(path, 'utf8')
    .replaceAll(/(?<=createRequire\(import\.meta\.url\)\(\s*')[^']+/g, (name) =>
      lateLibraries[name] ? fromModule(join(root, 'src/cli', `${lateLibraries[name]}.cjs`)) : name,
    )
    .replaceAll('import.meta.url', `new URL(${JSON.stringify(compiled)}, import.meta.url).href`);
  return { contents, loader: 'ts' };
}

function licensesOf(inputs) {
  const folders = inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []);
  const notices = [...new Set(folders)].map((folder) => {
    const read = (name) => readFileSync(join(root, folder, name), 'utf8').trim();
    const { name, version, license, author } = JSON.parse(read('package.json'));
    const file = readdirSync(join(root, folder)).find((each) => /^licen[cs]e/i.test(each));
    if (file) return `${name} ${version}\n\n${read(file)}\n`;
    if (license !== 'MIT' || !author) throw new Error(`${folder} has no licence to ship with the bundle.`);
    return `${name} ${version}\n\nBy ${author}, under the MIT License. The package has no licence file of its own.\n`;
  });
  return notices.join(`\n${'-'.repeat(80)}\n\n`);
}
