import { describe, expect, test } from 'vitest';
import { createProject, hasVitest, runNode, vitestBin } from '../project.js';

const hosts = [
  {
    CI: 'true',
    GITLAB_CI: 'true',
    TRAVIS: '1',
    FORCE_COLOR: '1',
    TERM: 'linux',
    TZ: 'Asia/Kolkata',
    LANG: 'de_DE.UTF-8',
  },
  {
    CI: '',
    NO_COLOR: '1',
    FORCE_HYPERLINK: '0',
    INK_SCREEN_READER: 'true',
    TERM: 'dumb',
    TZ: 'America/Los_Angeles',
    LANG: 'ja_JP.UTF-8',
  },
];
const matrix = ['forks', 'threads'].flatMap((pool) => hosts.map((env) => [pool, env.TZ, env] as const));

test.for(matrix)(
  'the screen suite passes in %s on the host in %s',
  { timeout: 600_000 },
  async ([pool, , env]) => {
    const suite = ['test/screens/', 'test/ink/', 'examples/wizard/src/', 'examples/wizard/test/flows'];
    const { status, output } = await runNode(
      [vitestBin, 'run', `--pool=${pool}`, ...(hasVitest(4.1) ? ['--update=none'] : []), ...suite],
      { env },
    );
    expect(status, output).toBe(0);
  },
);

describe('without the plugin', () => {
  const body = `
    import assert from 'node:assert/strict';
    import { Static, Text, useInput, useStdout } from 'ink';
    import { renderScreen, renderSnapshot } from 'inkproof';
    import { createElement as h, useEffect, useState } from 'react';

    test('a frame is right', () => {
      const App = () => h(Text, { color: '#ff8800' }, [new Date(), new Date(2024, 5, 1, 9).toISOString(), Date.parse('2024-01-01T00:00'), new Date().toLocaleString(), (1234.5).toLocaleString()].join('\\n'));
      assert.equal(renderSnapshot(h(App)).frame.replace('\\u202f', ' '), 'Mon Jan 01 2024 00:00:00 GMT+0000 (Coordinated Universal Time)\\n2024-06-01T09:00:00.000Z\\n1704067200000\\n1/1/2024, 12:00:00 AM\\n1,234.5');
      assert.notEqual(new Date(0).getTimezoneOffset(), 0);
    });

    test('a flow is right', async () => {
      function App() {
        const [keys, setKeys] = useState([]);
        useInput((input) => setKeys([...keys, input]));
        const { stdout } = useStdout();
        return [h(Static, { key: 1, items: keys }, (key) => h(Text, { key }, key)), h(Text, { key: 2 }, 'one two ' + stdout.isTTY)];
      }
      const screen = await renderScreen(h(App));
      await screen.press('a', 'b');
      await screen.resize(8);
      await screen.press('ctrl+c');
      assert.equal(screen.frame, 'a\\nb\\none two\\ntrue');
      await screen.close();
    });

    test('styled is right or names the fix', () => {
      const read = () => renderSnapshot(h(Text, { color: '#ff8800' }, 'x')).styled;
      if (process.env.COLORTERM) assert.equal(read(), '┃ x\\n┆ ^ #ff8800');
      else assert.throws(read, /plugins: \\[inkproof\\(\\)\\]/);
    });`;

  test.for(matrix)('vitest in %s, on the host in %s', async ([pool, , env]) => {
    const project = createProject({
      'vitest.config.ts': 'export default {};',
      'a.test.js': `import { test } from 'vitest';${body}`,
    });
    const { status, output } = await project.vitest([`--pool=${pool}`], env);
    expect(status, output).toBe(0);
  });

  test("vitest fails the test that never reads a snapshot's failed exit", async () => {
    const project = createProject({
      'vitest.config.ts': 'export default {};',
      'a.test.js': `import { test } from 'vitest';
        import { Text } from 'ink';
        import { renderSnapshot } from 'inkproof';
        import { createElement as h, useEffect } from 'react';
        const App = () => (useEffect(() => process.exit(2)), h(Text, null, 'up'));
        test('blind', () => void renderSnapshot(h(App)));
        test('late', async () => {
          const snapshot = renderSnapshot(h(App));
          await new Promise(setImmediate);
          snapshot.exit;
        });`,
    });
    const { failures, passed } = await project.results();
    expect([failures, passed]).toEqual([{ blind: expect.stringContaining('exited with code 2') }, 1]);
  });

  test.for(hosts)('node:test, on the host in $TZ', async (env) => {
    const project = createProject({ 'a.test.js': `import { test } from 'node:test';${body}` });
    const { status, output } = await runNode(['--test', 'a.test.js'], { cwd: project.folder, env });
    expect(status, output).toBe(0);
    expect(output).toMatch(/pass 3/);
  });

  test('node:test gets colour from inkproof/register', async () => {
    const project = createProject({ 'a.test.js': `import { test } from 'node:test';${body}` });
    const args = [
      '--import',
      'inkproof/register',
      '--test',
      '--test-reporter=tap',
      '--test-name-pattern=styled',
      'a.test.js',
    ];
    expect((await runNode(args, { cwd: project.folder, env: hosts[0] })).output).toMatch(/pass 1\n. fail 0/);
  });
});
