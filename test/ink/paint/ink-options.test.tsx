import { Box, Static, Text, useApp, useInput } from 'ink';
import { createSnapshotKit, renderScreen, renderSnapshot } from 'inkproof';
import { runCli } from 'inkproof/process';
import { useEffect, useState } from 'react';
import { expect, test } from 'vitest';
import { inkIs } from '../stack.js';

function Counter({ height = 1, tick = 0 }) {
  const [count, setCount] = useState(0);
  useInput(() => setCount(count + 1));
  useEffect(() => {
    const timer = tick ? setInterval(() => setCount((last) => last + 1), tick) : undefined;
    return () => clearInterval(timer);
  }, [tick]);
  return (
    <Box height={height}>
      <Text>count {count}</Text>
    </Box>
  );
}

test.each([undefined, {}])('the value of exit(value) is kept, with ink: %j', async (ink) => {
  function Picker() {
    const { exit } = useApp();
    useInput(() => exit({ region: 'eu' }));
    return <Text>pick</Text>;
  }
  const screen = await renderScreen(<Picker />, { ink });
  await screen.press('enter');
  expect(await screen.waitForExit()).toEqual({ exitCode: 0, signal: null, value: { region: 'eu' } });
});

test.runIf(inkIs('>=6.5'))(
  "maxFps holds on the app's clock, and a step ends on the latest frame",
  async () => {
    let frames = 0;
    const screen = await renderScreen(<Counter tick={10} />, {
      ink: { maxFps: 2, onRender: () => frames++ },
    });
    await screen.advance(1200);
    // At the start, after 500 and 1,000 ms, and as the step ends.
    expect([screen.frame, frames]).toEqual(['count 120', 4]);
    await screen.press('a', 'a');
    expect([screen.frame, frames]).toEqual(['count 122', 6]);
  },
);

test.each([undefined, {}])(
  'a frame that fits never clears the screen, and a tall one does, with ink: %j',
  async (ink) => {
    const clearsAt = async (height) => {
      const screen = await renderScreen(<Counter height={height} />, { ink });
      const before = screen.terminal.clears;
      await screen.press('a', 'b', 'c');
      return screen.terminal.clears - before;
    };
    expect([await clearsAt(23), await clearsAt(25)]).toEqual([0, 3]);
  },
);

test("a call's options add to its kit's, under either name", async () => {
  const kit = createSnapshotKit({ ink: { exitOnCtrlC: false } });
  const [deaf, overridden] = [
    await kit.renderScreen(<Counter />, { ink: { maxFps: 60 } }),
    await kit.renderScreen(<Counter />, { exitOnCtrlC: true }),
  ];
  for (const screen of [deaf, overridden]) await screen.press('ctrl+c');
  expect([deaf.exit, overridden.exit?.exitCode]).toEqual([undefined, 0]);
});

test.each([
  [{ alternateScren: true }, 'Did you mean "alternateScreen"?'],
  [{ stdout: process.stdout }, "ink can't have stdout: the screen is the terminal."],
  [true, "ink must be an object of the options of Ink's render(), not true."],
])('a slip in the options is refused: %#', (ink, message) => {
  expect(() => renderSnapshot(<Counter />, { ink })).toThrow(message);
});

test('the real renderer keeps redaction, snapshots and the layout check', () => {
  const squeezed = (
    <>
      <Static items={['in /work/app']}>{(row) => <Text key={row}>{row}</Text>}</Static>
      <Box height={1} flexDirection="column">
        <Text>Keep</Text>
        <Text>Drop</Text>
      </Box>
    </>
  );
  const [real, lazy] = [{}, undefined].map((ink) =>
    renderSnapshot(squeezed, { ink, paths: { DIR: '/work/app' } }),
  );
  expect(real.frame).toMatch(/^in <DIR>\n/);
  expect(real.frame).toBe(lazy.frame);
  expect(real).not.toFit();
  expect(renderSnapshot(<Counter />, { ink: {} })).toFit();
});

test.runIf(inkIs('>=6.7'))(
  'an Ink that was loaded in CI still paints, and sets and restores its modes',
  async () => {
    const script = `
    import { renderScreen } from 'inkproof';
    import { createElement } from 'react';
    import Feature from './test/screen/fixtures/features.mjs';
    const ink = { kittyKeyboard: { mode: 'enabled' } };
    const screen = await renderScreen(createElement(Feature, { name: 'Counter' }), { ink });
    await screen.press('shift+enter');
    const { frame } = screen;
    await screen.press('q');
    await screen.close();
    console.log(frame, screen.terminal.kittyKeyboard);`;
    const options = { cwd: process.cwd(), env: { CI: 'true' }, timeout: 60_000 };
    const { stdout } = await runCli('node', ['--input-type=module', '-e', script], options);
    expect(stdout).toBe('count 1 false\n');
  },
);

test('an error in painting fails the step', async () => {
  await expect(renderScreen(<Box borderStyle="wavy" />, { ink: {} })).rejects.toThrow(TypeError);
});
