import { expect, test } from 'vitest';
import { createProject, runInkproof } from '../../project.js';

const app = `import { explore } from 'inkproof';
import { Text, useInput } from 'ink';
import { useState } from 'react';
import { expect, test } from 'vitest';

function App({ help }) {
  if (help === null) throw new Error('no help');
  const [isHelp, setHelp] = useState(false);
  useInput((input, key) => setHelp(isHelp ? !key.escape : input === '?'));
  return <Text>{isHelp ? 'Help\\n' + help : 'Menu'}</Text>;
}
const run = (help) => explore(() => <App help={help} />, { steps: 300 });
const outline = async () => (await run(process.env.NEW ? 'Ships it' : 'Sends it')).outline;
`;
const all = (page, pattern) => Array.from(page.matchAll(pattern), ([, text]) => text);
const TAGS = /class="tag">(.*?)</g;

test('each kind of stored outline is a map in the gallery, and on the review page when it changes', async () => {
  const project = createProject({
    'a.test.tsx': `${app}
test('snap', async () => expect(await outline()).toMatchSnapshot());
test('inline', async () => {
  expect(await outline()).toMatchInlineSnapshot();
});
test('file', async () => expect(await outline()).toMatchFileSnapshot('map.txt'));`,
  });
  expect(await project.vitest()).toMatchObject({ status: 0 });
  expect(runInkproof(['gallery'], { cwd: project.folder }).status).toBe(0);
  expect(all(project.read('.inkproof/gallery.html'), TAGS)).toEqual(Array(3).fill('2 screens'));

  const { stderr } = await project.vitest([], { NEW: '1' });
  expect(stderr).toContain('Review 3 maps: .inkproof/review.html\nIf all the changes are meant:');
  expect(all(project.read('.inkproof/review.html'), TAGS)).toEqual(Array(3).fill('1 screen changed'));
});

test('findings get a map with nothing to accept, and the terminal gets no outline', async () => {
  const project = createProject({
    'a.test.tsx': `${app}
test('awaited', { retry: 1 }, () => run(undefined));
test('expected', () => expect(run(NaN)).resolves.toBeDefined());
test('no screen', () => run(null));
test('caught', () => expect(run(NaN)).rejects.toThrow());`,
  });
  const { status, output } = await project.vitest();
  expect(status).toBe(1);
  expect(output).toContain('ExplorerError: explore() has 1 finding.');
  expect(output).toContain('Review 3 maps: .inkproof/review.html\n');
  expect(output).not.toMatch(/inkproof map|Serialized Error|Received|are meant/);
  const page = project.read('.inkproof/review.html');
  expect(all(page, /<h2[^>]*>(.*?)</g)).toEqual(['awaited', 'expected', 'no screen']);
  expect(all(page, /<pre>(.*?)</g).at(-1)).toBe('1. crash at 80×24: no help');
  expect(all(page, /class="screen faulty"[^>]*><title>(.*?)</g)).toEqual(['Help', 'Help']);
  expect(page).not.toContain('<code>');
  expect(page).not.toContain(project.folder);
});
