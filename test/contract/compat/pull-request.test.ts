import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { root } from '../../project.js';
import { breakIt, contractText, createRepository, file, outcome } from './repository.js';

test("this repository's workflow fails a breaking change, and passes it once the versions are raised", () => {
  const { steps } = parse(readFileSync(join(root, '.github/workflows/pr.yml'), 'utf8')).jobs.contract;
  const checks = steps.filter((step) => step.run?.includes('inkproof'));
  const regenerate = checks
    .map(({ run }) => run)
    .filter((run) => run.includes('--check'))
    .join('\n')
    .replaceAll(' --check', '');
  const cli = (event) => ({ 'cli.js': `console.log('${JSON.stringify({ type: 'wrote', ...event })}')` });
  const { top, sh, write } = createRepository({ [file]: contractText(), ...cli({ v: 1, path: 'a' }) });
  sh(`${regenerate}; commit generated; git switch -qc change`);

  // As GitHub does: merge the branch into its base, and check that commit out shallowly.
  const ci = () => {
    const depth = steps[0].with['fetch-depth'];
    const merge = 'git switch -qC merged main; git merge -q --no-ff -m merge change; git switch -q change';
    const clone = `rm -rf ../ci; git clone -q --depth ${depth} -b merged "file://$PWD" ../ci`;
    expect(sh(`commit change; ${merge}; ${clone}`).status).toBe(0);
    return checks.map(({ run }) => sh(`cd ../ci\n${run}`));
  };
  const statuses = (results) => results.map(({ status }) => status);

  write(cli({ v: 1, file: 'a' }));
  expect(statuses(ci())).toEqual([1, 0, 0, 0]);

  write({ [file]: contractText({ field: 'file' }) });
  const unversioned = ci();
  expect(statuses(unversioned)).toEqual([0, 1, 1, 1]);
  expect(unversioned[1].stdout).toContain(
    `::error file=${file},line=9,col=26,title=field/removed in wrote::Breaking: path is no longer declared. It may have been renamed to file.`,
  );
  expect(readFileSync(join(top, 'summary.md'), 'utf8')).toContain(
    'set version to 2.0.0, the version of wrote to 2.',
  );

  write({
    [file]: contractText({ field: 'file', version: '2.0.0', eventVersion: 2 }),
    ...cli({ v: 2, file: 'a' }),
  });
  sh(regenerate);
  expect(statuses(ci())).toEqual([0, 0, 0, 0]);
});

test.each([
  ['no change', 'inkproof compat --against main', outcome(0, 'No changes.')],
  [
    'two files',
    `cp ${file} old.yaml; ${breakIt}; inkproof compat old.yaml ${file}`,
    outcome(1, 'field/removed'),
  ],
  ['one file alone', `inkproof compat ${file}`, outcome(2, 'two contracts')],
  [
    'a new contract',
    `cp ${file} contracts/b.contract.yaml; inkproof compat --against main`,
    outcome(0, 'is new since main'),
  ],
  ['a deleted contract', 'rm -r contracts; inkproof compat --against main', outcome(1, 'contract/removed')],
  [
    'an allowed deletion',
    'rm -r contracts; inkproof compat --against main --allow-removal',
    outcome(0, 'is allowed'),
  ],
  [
    'a renamed file',
    `mv ${file} contracts/b.contract.yml; inkproof compat --against main`,
    outcome(0, 'No changes.'),
  ],
  [
    'a renamed file with a break',
    `${breakIt}; mv ${file} contracts/b.contract.yml; inkproof compat --against main contracts/b.contract.yml`,
    outcome(1, 'field/removed'),
  ],
  [
    'a package inside a repository',
    `mkdir 'my app'; mv contracts 'my app'; commit moved; cd 'my app'; ${breakIt}; inkproof compat --against main`,
    outcome(1, 'field/removed'),
  ],
  [
    'an absolute path',
    `${breakIt}; inkproof compat --against main "$PWD/${file}"`,
    outcome(1, 'field/removed'),
  ],
  [
    'a linked contract',
    `ln -s ${file} link.yaml; commit link; ${breakIt}; inkproof compat --against main link.yaml`,
    outcome(1, 'field/removed'),
  ],
  [
    'a misspelled path',
    'inkproof compat --against main contracts/wizrd.contract.yaml',
    outcome(2, 'no such contract file, here or at main'),
  ],
  [
    'no contracts at all',
    'mkdir empty; cd empty; inkproof compat --against main',
    outcome(2, 'there is no contracts/'),
  ],
  [
    'an old contract that is invalid',
    `echo 'oops: 1' >> ${file}; commit bad; git checkout -q HEAD^ -- .; inkproof compat --against main`,
    outcome(2, `main:${file}:12:1: unknown key "oops"`),
  ],
  ['an unknown ref', 'inkproof compat --against mian', outcome(2, 'git has no commit "mian"')],
  [
    'a ref that looks like an option',
    'inkproof compat --against=--all',
    outcome(2, 'git has no commit "--all"'),
  ],
  [
    'a shallow clone without the ref',
    'git commit -q --allow-empty -m more; git clone -q --depth 1 "file://$PWD" ../ci; cd ../ci; inkproof compat --against HEAD^1',
    outcome(2, 'in this shallow clone'),
  ],
  ['no repository', 'rm -rf .git; inkproof compat --against main', outcome(2, 'needs a git repository')],
])('compat with %s', (_, script, expected) => {
  expect(createRepository().sh(script)).toMatchObject(expected);
});

test('--against runs no scenario, old or new', () => {
  const { top, sh } = createRepository({
    [file]: contractText(),
    'cli.js': 'require("fs").writeFileSync("../../ran", "")',
  });
  expect(sh('inkproof compat --against main').status).toBe(0);
  expect(existsSync(join(top, 'ran'))).toBe(false);
  sh('inkproof check');
  expect(existsSync(join(top, 'ran'))).toBe(true);
});
