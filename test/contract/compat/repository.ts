import { dirname } from 'node:path';
import { expect } from 'vitest';
import { createFolder } from '../../project.js';

export const file = 'contracts/wizard.contract.yaml';

export function contractText({ version = '1.0.0', field = 'path', eventVersion = 1 } = {}) {
  return `inkproof: 1
name: app
version: ${version}
discriminator: type
versionField: v
events:
  wrote:
    version: ${eventVersion}
    schema: { required: [${field}] }
scenarios:
  run: { run: [node, ../cli.js] }
`;
}

/** A repository whose `main` has one commit with the contract, and a shell in which `npx inkproof` is this build. */
export function createRepository(files = { [file]: contractText() }) {
  const home = createFolder({ '.gitconfig': '[user]\nname = test\nemail = test@example.com\n' });
  const top = home.folder;
  const env = {
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CEILING_DIRECTORIES: dirname(top),
    GITHUB_STEP_SUMMARY: home.path('summary.md'),
  };
  const prelude = 'set -eo pipefail; cd repo; npx() { "$@"; }; commit() { git add -A; git commit -qm "$1"; }';
  const sh = (script) => home.runSync(`${prelude}\n${script}`, env);
  const write = (texts) => {
    for (const [name, text] of Object.entries(texts)) home.write({ [`repo/${name}`]: text });
  };
  write(files);
  expect(sh('git init -qb main; commit first').status).toBe(0);
  return { top, sh, write };
}

export const outcome = (status, text) => ({
  status,
  [status === 2 ? 'stderr' : 'stdout']: expect.stringContaining(text),
});
export const breakIt = `sed -i.bak 's/\\[path\\]/[]/' ${file}; rm ${file}.bak`;
