import { expect, test } from 'vitest';
import { describeBothLanes } from './lanes.js';

describeBothLanes('remote.mjs', behave);

function behave(open) {
  test('steps run in the order of their calls, and a wait ends after the steps before it', async () => {
    const screen = await open();
    const steps = [
      screen.press('a', 'down'),
      screen.type('bc'),
      screen.paste('de'),
      screen.resize(50),
      screen.press('w'),
    ];
    await screen.waitFor('got');
    expect([screen.frame, screen.columns, screen.rows]).toEqual(['got: a,down,b,c,de,50 wide', 50, 24]);
    await Promise.all(steps);
  });

  test('a wait does not hold back the step that it waits for', async () => {
    const screen = await open();
    await Promise.all([screen.waitFor(/got: a$/), screen.press('a')]);
    expect(screen.frame).toBe('got: a');
  });

  test('a read before a step has run asks for the await', async () => {
    const screen = await open();
    const step = screen.press('a');
    for (const part of ['frame', 'viewport', 'styled', 'cursor', 'overflow', 'terminal', 'exit'])
      expect(() => screen[part]).toThrow(
        `screen.${part} was read before press("a") had run. Is an await missing?`,
      );
    await step;
    expect(screen.frame).toBe('got: a');
  });

  test('a slip in a call is refused, and sends nothing', async () => {
    await expect(open({ timeout: 0 })).rejects.toThrow('timeout must be above 0 milliseconds, not 0.');
    const screen = await open();
    await expect(screen.press()).rejects.toThrow('press() needs at least one key.');
    await expect(screen.press('a', 'retrun')).rejects.toThrow('Unknown key "retrun".');
    await expect(screen.resize(1)).rejects.toThrow('columns must be a whole number');
    await expect(screen.waitFor('')).rejects.toThrow('waitFor needs text');
    await expect(screen.waitFor('got', { timout: 1 })).rejects.toThrow('Did you mean "timeout"?');
    await expect(screen.waitForExit({ timeout: NaN })).rejects.toThrow(
      'waitForExit: timeout must be above 0',
    );
    expect(screen.frame).toBe('got:');
  });

  test("a wait that fails shows the screen, the keys, the callback's error and the test's line", async () => {
    const screen = await open();
    await screen.press('down');
    await screen.type('ab');
    await screen.paste('cd');
    const error = await screen
      .waitFor(({ frame }) => expect(frame).toBe('never'), { timeout: 50 })
      .catch((error) => error);
    expect(error.message).toMatch(
      /^waitFor\(callback\) gave up[^]*│ got: down,a,b,cd\n[^]*Keys sent: down, "ab", paste "cd"\n[^]*The callback last threw: expected/,
    );
    expect(error.stack).toContain('driver.test.ts');
  });

  test('a wait takes undefined for no, unless the callback asserts', async () => {
    const screen = await open();
    await screen.waitFor(({ frame }) => expect(frame).toBe('got:'));
    await expect(
      screen.waitFor(({ frame }) => frame.split('\n').find((row) => row === 'done'), { timeout: 50 }),
    ).rejects.toThrow('The callback returned undefined, which counts as no.');
  });

  test('a wait ignores what had scrolled away before the last input, but not since', async () => {
    const screen = await open();
    await screen.press('l');
    await screen.waitFor('Saved');
    await screen.press('a');
    for (const text of ['Saved', /^Saved$/m])
      await expect(screen.waitFor(text, { timeout: 50 })).rejects.toThrow(
        'only in rows that had scrolled away',
      );
    await screen.waitFor(/^Saved[^]*got: a/);
    await screen.press('l');
    await screen.waitFor('Saved');
    await screen.waitFor(/^Saved$/m);
  });

  test('input after the exit is lost, and a wait then says why it cannot end', async () => {
    const screen = await open();
    await screen.press('3');
    await screen.waitForExit();
    await expect(screen.type('a')).rejects.toThrow(
      'type("a") failed: the app has exited with code 3, so the input would be lost.',
    );
    await expect(screen.waitFor('never')).rejects.toThrow(
      'waitFor("never") gave up: the app has exited with code 3, so the screen will not change.',
    );
  });

  test('a closed screen keeps its frame, takes no step, and may be closed again', async () => {
    const screen = await open();
    await screen.press('a');
    await screen.close();
    await screen.close();
    expect(screen.frame).toBe('got: a');
    await expect(screen.press('b')).rejects.toThrow('press("b") failed: the screen is closed.');
  });

  test.each([
    ['exit(error)', '1'],
    ['process.exit(3)', '3'],
  ])('%s fails the test, unless the test has looked at the exit', async (_, key) => {
    const [unseen, seen] = [await open(), await open()];
    for (const screen of [unseen, seen]) await screen.press(key);
    await expect(unseen.close()).rejects.toThrow(
      /^close\(\) failed: the app has exited .*\. If that is meant, call waitForExit\(\)\./,
    );
    expect((await seen.waitForExit()).exitCode).toBe(Number(key));
    await seen.close();
  });

  test.each([
    ['exit()', '0'],
    ['a cancelled prompt', '9'],
    ['Ctrl+C', 'ctrl+c'],
  ])('%s is no failure', async (_, key) => {
    const screen = await open();
    await screen.press(key);
    await expect(screen.close()).resolves.toBeUndefined();
  });

  test('exit is undefined while the app runs, and only a later read counts as looking', async () => {
    const [early, late] = [await open(), await open()];
    expect(early.exit).toBeUndefined();
    for (const screen of [early, late]) await screen.press('3');
    await expect(early.close()).rejects.toThrow("pass { allow: ['failed-exit'] }.");
    expect(late.exit).toEqual({ exitCode: 3, signal: null, error: undefined });
    await late.close();
  });

  test('allow waives the check that it names, and refuses other words', async () => {
    await expect(open({ allow: ['failed-exits'] })).rejects.toThrow('Did you mean "failed-exit"?');
    await expect(open({ allow: 'failed-exit' })).rejects.toThrow('allow must be a list');
    const [waived, other] = [await open({ allow: ['failed-exit'] }), await open({ allow: ['unread-key'] })];
    for (const screen of [waived, other]) await screen.press('3');
    await waived.close();
    await expect(other.close()).rejects.toThrow('exited with code 3');
  });

  test('a disabled input can be shown to ignore a key', async () => {
    const screen = await open({ allow: ['unread-key'] }, { isDeaf: true });
    await screen.press('a');
    expect(screen.frame.split('\n')[0]).toBe('got:');
    await screen.close();
  });

  test('a Ctrl+C that the app handled excuses no later failure', async () => {
    const screen = await open({}, {}, { exitOnCtrlC: false });
    await screen.press('ctrl+c', '3');
    await expect(screen.close()).rejects.toThrow('exited with code 3');
  });

  test('a crash fails the step or the close, with its message', async () => {
    const screen = await open();
    await expect(screen.press('!').then(() => screen.close())).rejects.toThrow('handler broke');
  });
}
