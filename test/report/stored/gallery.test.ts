import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findStoredFrames } from '../../../src/report/stored/frames.js';
import { createInstalledProject, createProject, root } from '../../project.js';

const framesIn = (folder) => findStoredFrames([folder]).frames.map(({ name, frame }) => [name, frame]);
const HEADER = '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\n';

const FRAME = '  a `b` ${c} \\n "d",\n  "e": "f",\n\n g';

test('it has each kind of snapshot that a run stored, under its whole name, and only the frames', async () => {
  const project = createInstalledProject({
    'store.js': `export const store = (assertion, name) => assertion.toMatchFileSnapshot(['frames', name].join('/'));`,
    'a.test.js': `import { store } from './store.js';
const frame = ${JSON.stringify(FRAME)};
test('stored \`x\`', () => { expect(frame).toMatchSnapshot(); expect({ n: 1, word: 'data' }).toMatchSnapshot(); expect('two').toMatchSnapshot(); });
describe('suite', () => {
  test('inline', () => {
    expect(frame).toMatchInlineSnapshot();
    expect([frame]).toMatchInlineSnapshot();
  });
  test('object', () => expect({ steps: [{ frame }, { frame }] }).toMatchSnapshot());
  test.for(['x'])('file %s', (name) => store(expect(frame), name + '.frame'));
  test('picture', () => store(expect('<svg/>'), 'x.svg'));
});`,
  });
  expect((await project.run('vitest run')).status).toBe(0);
  const frames = [
    ['stored `x`', FRAME],
    ['stored `x` (snapshot 3)', 'two'],
    ['suite > object › steps[0].frame', FRAME],
    ['suite > object › steps[1].frame', FRAME],
    ['suite > inline', FRAME],
    ['suite > inline (snapshot 2) › [0]', FRAME],
    ['suite > file x › x.frame', FRAME],
  ];
  expect(framesIn(project.folder)).toEqual(frames);
  expect(await project.run('inkproof gallery')).toEqual({
    status: 0,
    stdout: 'Drew 7 frames from 3 files: .inkproof/gallery.html\n',
    stderr: '',
  });
  expect(project.read('.inkproof/gallery.html')).toContain('>a `b` ${c} \\n &quot;d&quot;,</text>');

  // A run that only compares records the same, and a filtered one forgets nothing.
  await project.run('rm -r .inkproof; vitest run; vitest run -t object');
  expect(findStoredFrames([project.folder])).toMatchObject({ unrecorded: [] });
  expect(framesIn(project.folder)).toEqual(frames);
});

test('in a file that uses screens, it has frames of one row, and what a serializer has printed', async () => {
  const project = createProject({
    'a.test.tsx': `import { Text } from 'ink';
import { renderSnapshot } from 'inkproof';
import { expect, test } from 'vitest';
const frameOf = (text) => renderSnapshot(<Text>{text}</Text>).frame;
test('a', () => expect({ narrow: frameOf('one'), wide: frameOf('two') }).toMatchSnapshot());
test('b', () => {
  expect.addSnapshotSerializer({ test: (value) => value === 'private', serialize: () => '"masked"' });
  expect([frameOf('private')]).toMatchSnapshot();
});`,
  });
  await project.vitest();
  expect(framesIn(project.folder)).toEqual([
    ['a › narrow', 'one'],
    ['a › wide', 'two'],
    ['b', '[\n  "masked",\n]'],
  ]);
  expect(project.read('.inkproof/stored.json')).not.toContain('private');
});

test('it shows what is stored and not what failed, and names the test files that no run has recorded', async () => {
  const project = createInstalledProject({
    'a.test.js': `const frame = NEW ? 'x\\nnew' : 'x\\nold';
test('inline', () => expect(frame).toMatchInlineSnapshot());
test('object', () => expect({ frame }).toMatchSnapshot());`,
  });
  await project.run('vitest run; NEW=1 vitest run');
  expect(framesIn(project.folder)).toEqual([
    ['object › frame', 'x\nold'],
    ['inline', 'x\nold'],
  ]);

  for (const change of [
    'inkproof accept $(grep -o "all-\\w*" .inkproof/review.html | tail -1)',
    'rm -r .inkproof',
  ]) {
    expect((await project.run(`${change}; inkproof gallery`)).stderr).toMatch(
      /^The inline and file snapshots of 1 test file may be missing:\n {2}a\.test\.js\nRun all their tests/,
    );
    expect(framesIn(project.folder)).toEqual([['object', '{\n  "frame": "x\nnew",\n}']]);
  }
});

test("it finds this repository's mirrored snapshots", () => {
  expect(framesIn(join(root, '__snapshots__')).map(([name]) => name)).toContain('welcomes the user');
});

test('an empty file holds no frame', () => {
  expect(framesIn(createInstalledProject({ 'a.snap': '' }).folder)).toEqual([]);
});

test('a file with a BOM and CRLF reads the same', () => {
  const project = createInstalledProject({
    'a.snap': `\ufeff${HEADER}exports[\`a 1\`] = \`\n"x\ny"\n\`;`.replaceAll('\n', '\r\n'),
  });
  expect(framesIn(project.folder)).toEqual([['a', 'x\ny']]);
});

test.for([
  [
    'code',
    'process.exit(7)',
    '',
    'a.snap, line 3: This is not a snapshot as vitest writes it. Write the file again with: vitest -u',
  ],
  [
    'a conflict',
    '<<<<<<< HEAD',
    '',
    'a.snap, line 3: This is not a snapshot as vitest writes it. Resolve the merge conflict.',
  ],
  [
    'no frames',
    '',
    '',
    'There are no stored frames in this folder. A test stores one with expect(frame).toMatchSnapshot().',
  ],
  ['a missing folder', '', 'src', 'src: There is no such file or folder.'],
  ['a target that is no page', '', '--out a.snap', 'a.snap: --out needs a name that ends in .html.'],
])('it refuses %s', async ([, body, args, message]) => {
  const project = createInstalledProject({ 'a.snap': HEADER + body });
  expect(await project.run(`inkproof gallery ${args}`)).toEqual({
    status: 2,
    stdout: '',
    stderr: `inkproof: ${message}\n`,
  });
});
