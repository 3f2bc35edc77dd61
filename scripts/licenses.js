import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The licences of the packages that these bundled files belong to. The paths start at `root`. */
export function licensesOf(inputs, root) {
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
