import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findStoredFrames } from '../../../src/report/stored-frames.js';
import { createInstalledProject, root } from '../../project.js';

const framesIn = (folder) => findStoredFrames([folder]).map(({ name, frame }) => [name, frame]);
const HEADER = '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\n';

test('it reads back each kind of snapshot that vitest wrote, and only the frames', async () => {
  const frame = '  a `b` ${c} \\n "d"\n\n e';
  const project = createInstalledProject({
    'a.test.js': `const frame = ${JSON.stringify(frame)};
test('stored \`x\`', () => { expect(frame).toMatchSnapshot(); expect({ n: 1 }).toMatchSnapshot(); expect('two').toMatchSnapshot(); });
test('inline', () => {
  expect(frame).toMatchInlineSnapshot();
});
// expect(frame).toMatchInlineSnapshot(\`"a comment"\`);
test('object', () => expect({ frame, keys: ['a'] }).toMatchSnapshot());
test.for(['x'])('file', (name) => expect(frame).toMatchFileSnapshot(\`frames/\${name}.frame\`));`,
  });
  expect((await project.run('vitest run')).status).toBe(0);
  expect(framesIn(project.folder)).toEqual([
    ['object › frame', frame],
    ['stored `x`', frame],
    ['stored `x` (snapshot 3)', 'two'],
    ['inline', frame],
    ['x.frame', frame],
  ]);
  expect(await project.run('inkproof gallery')).toEqual({
    status: 0,
    stdout: 'Drew 5 frames from 3 files: .inkproof/gallery.html\n',
    stderr: '',
  });
  expect(project.read('.inkproof/gallery.html')).toContain('>a `b` ${c} \\n &quot;d&quot;</text>');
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
