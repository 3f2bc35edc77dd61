// Replaces tsc's dist/cli with a bundle, so that a command starts by reading a few files and not hundreds.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = 'dist/cli';

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ['src/cli/main.ts'],
  outdir,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  metafile: true,
  // The command never runs the code that loads it.
  external: ['vitest'],
  // For the CommonJS libraries, which require Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  plugins: [{ name: 'relocate', setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, relocate) }],
});

for (const name of readdirSync(join(root, outdir))) {
  if (!(`${outdir}/${name}` in metafile.outputs)) rmSync(join(root, outdir, name), { recursive: true });
}
writeFileSync(join(root, outdir, 'THIRD-PARTY-LICENSES.txt'), licensesOf(Object.keys(metafile.inputs)));

/** A module keeps the URL of its compiled file, by which it finds templates and bundled contracts. */
function relocate({ path }) {
  const compiled = relative(join(root, 'src/cli'), path).replaceAll(sep, '/').replace(/\.ts$/, '.js');
  const contents = readFileSync(path, 'utf8')
    // esbuild follows only a plain require(), and still runs the module on first use.
    .replaceAll(/createRequire\(import\.meta\.url\)(?=\(\s*'(?:ajv|yaml|@eslint-community))/g, 'require')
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
