import { describe, expect, test } from 'vitest';
import { breakIt, createRepository, file, outcome } from './repository.js';

const inPackage = 'mkdir -p packages/cli; mv contracts packages/cli; commit nested';
const movePackage = 'mv packages/cli packages/app; cd packages/app';
const copyAs = (name, to) =>
  `mkdir -p "$(dirname ${to})"; sed 's/name: app/name: ${name}/' "$(find . -name wizard.contract.yaml | head -1)" > ${to}`;
const compat = 'inkproof compat --against main';

test.each([
  [
    'is compared with where it was',
    `${movePackage}; ${breakIt}; ${compat}`,
    outcome(1, `It was ../cli/${file}. 1 breaking`),
  ],
  [
    'is compared by its path from the top',
    `${movePackage}; ${breakIt}; cd ../..; ${compat} packages/app/${file}`,
    outcome(1, 'field/removed'),
  ],
  [
    'is followed past a link at its old place',
    `${movePackage}; ln -s app ../cli; ${breakIt}; ${compat}`,
    outcome(1, 'field/removed'),
  ],
  [
    'is not confused with one that a sparse checkout leaves out',
    `${copyAs('b', 'packages/b/contracts/b.contract.yaml')}; git add -A; git sparse-checkout set packages/b; cd packages/b; test ! -e ../cli; ${compat}`,
    outcome(0, 'is new since main'),
  ],
  [
    'is told from a namesake by the rest of its path',
    `cp -r packages/cli packages/twin; commit twin; mv packages apps; cd apps/cli; ${compat}`,
    outcome(0, `It was ../../packages/cli/${file}`),
  ],
  ['passes with no change', `${movePackage}; ${compat}`, outcome(0, 'No changes.')],
  [
    'fails for a contract that it lost on the way',
    `${copyAs('b', 'packages/cli/contracts/b.contract.yaml')}; commit b; ${movePackage}; rm contracts/b.*; ${compat}`,
    outcome(1, '../cli/contracts/b.contract.yaml\n\n  contract/removed'),
  ],
  [
    'cannot be followed if its name changes too',
    `${copyAs('b', 'packages/b/contracts/b.contract.yaml')}; rm -r packages/cli; cd packages/b; ${compat}`,
    outcome(2, `may have been ../cli/${file}, which is gone`),
  ],
  [
    'is new once the other is said to be retired',
    `${copyAs('b', 'packages/b/contracts/b.contract.yaml')}; rm -r packages/cli; cd packages/b; ${compat} --allow-removal`,
    outcome(0, 'is new since main'),
  ],
  [
    'leaves a package that is added beside it new',
    `${copyAs('b', 'packages/b/contracts/b.contract.yaml')}; ${movePackage}; cd ../b; ${compat}`,
    outcome(0, 'is new since main'),
  ],
  [
    'cannot be followed if two contracts had its name',
    `cp -r packages/cli packages/twin; commit twin; rm -r packages/twin; ${movePackage}; ${compat}`,
    outcome(2, `could be ../cli/${file} or ../twin/${file}`),
  ],
])('a package that moved %s', (_, script, expected) => {
  expect(createRepository().sh(`${inPackage}; ${script}`)).toMatchObject(expected);
});

describe('a submodule', () => {
  const setUp = `git() { command git -c protocol.file.allow=always "$@"; }
    mv contracts ../shared; (cd ../shared; git init -qb main; commit first); commit emptied
    git submodule add -q "file://$PWD/../shared" contracts; commit added; git tag old
    ${breakIt}; (cd contracts; commit broken; git push -q origin HEAD:refs/heads/next); commit bumped`;
  const against = 'inkproof compat --against old';
  const broken = outcome(1, 'field/removed');

  test.each([
    ['is compared at the commit that was pinned', against, broken],
    ['is compared in a hook', `GIT_DIR=$PWD/.git GIT_INDEX_FILE=$PWD/.git/index ${against}`, broken],
    ['is compared after it moved', `mkdir app; git mv contracts app; cd app; ${against}`, broken],
    [
      'is compared after it became a plain folder',
      `cp -r contracts x; rm x/.git; git rm -q contracts; mv x contracts; ${against}`,
      broken,
    ],
    ['is compared with the plain folder that it was', 'inkproof compat --against old~2', broken],
    ['is new where there was none', 'inkproof compat --against old~1', outcome(0, 'is new since')],
    [
      'cannot be compared unless it is checked out',
      `git submodule deinit -q contracts; ${against} --allow-removal`,
      outcome(2, 'git submodule update --init'),
    ],
    [
      'cannot be compared without the old commit',
      `git -C ../shared merge -q next; git clone -q --recurse-submodules --shallow-submodules . ../ci; cd ../ci; ${against}`,
      outcome(2, 'contracts: at old this is a submodule, and its commit'),
    ],
  ])('%s', (_, script, expected) => {
    expect(createRepository().sh(`${setUp}\n${script}`)).toMatchObject(expected);
  });
});

test.each([
  ['the main worktree', ''],
  ['a linked worktree', 'git worktree add -q ../linked; cd ../linked'],
])('a hook in %s stops a breaking change to a package', (_, enter) => {
  const hook = `printf '#!/bin/sh\\ncd packages/cli && node "$BUILT_COMMAND" compat --against HEAD\\n' > .git/hooks/pre-commit`;
  const { status, stderr } = createRepository().sh(
    `${inPackage}; ${hook}; chmod +x .git/hooks/pre-commit\n${enter}\n(cd packages/cli; ${breakIt}); commit broken`,
  );
  expect([status, stderr]).toEqual([1, expect.stringContaining('field/removed')]);
  expect(stderr).not.toContain('It was');
});

test.each([
  [
    'a relative GIT_DIR',
    `${inPackage}; cd packages/cli; ${breakIt}; GIT_DIR=.git ${compat}`,
    outcome(1, 'field/removed'),
  ],
  [
    'a work tree apart from its repository',
    `mv .git ../store; ${breakIt}; GIT_DIR=../store GIT_WORK_TREE=. ${compat}`,
    outcome(1, 'field/removed'),
  ],
  [
    'the GIT_DIR of another repository',
    `git init -q ../other; GIT_DIR=../other/.git ${compat}`,
    outcome(2, 'Unset GIT_DIR'),
  ],
  [
    'an ignored contract',
    `git rm -rq --cached contracts; echo contracts > .gitignore; commit ignored; ${compat}`,
    outcome(2, 'git ignores this file'),
  ],
  [
    'a repository inside this one',
    `git rm -rq --cached contracts; git commit -qm out; git init -q contracts; ${compat}`,
    outcome(2, 'in another git repository'),
  ],
  [
    'a linked folder',
    `mv contracts real; ln -s real contracts; commit linked; ${breakIt}; ${compat}`,
    outcome(1, 'field/removed'),
  ],
])('compat with %s never calls an old contract new', (_, script, expected) => {
  expect(createRepository().sh(script)).toMatchObject(expected);
});

test.each(['', 'GITHUB_WORKSPACE=$PWD/../..', 'GITHUB_WORKSPACE=$HOME'])(
  'an annotation has its path from the top of the repository, with "%s"',
  (variable) => {
    const script = `${inPackage}; cd packages/cli; ${breakIt}; ${variable} ${compat} --format github`;
    expect(createRepository().sh(script).stdout).toContain(`::error file=packages/cli/${file},line=3,`);
  },
);

test('the first annotations say what to do about each contract', () => {
  const text = (name, count) =>
    `inkproof: 1\nname: ${name}\nversion: 1.0.0\ndiscriminator: type\nevents:\n${Array.from({ length: count }, (_, n) => `  e${n}:\n`).join('')}`;
  const both = (count) => ({
    'contracts/a.contract.yaml': text('a', count),
    'contracts/b.contract.yaml': text('b', count),
  });
  const { sh, write } = createRepository(both(13));
  write(both(1));
  expect(sh(`${compat} --format github`).stdout.split('\n').slice(0, 2)).toEqual([
    expect.stringMatching(
      /^::error file=contracts\/a.*12 breaking changes\. If that is meant, set version to 2\.0\.0\.$/,
    ),
    expect.stringMatching(/^::error file=contracts\/b.*title=version\/major-required::/),
  ]);
});
