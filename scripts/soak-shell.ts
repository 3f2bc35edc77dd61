import { spawnScreen } from 'inkproof/process';
import { expect, test } from 'vitest';

// bash is a real line editor that starts in milliseconds, so these flows spend their time on keys and settling.
// They read the frame straight after a key, with no wait, which is where a race would show.

async function startShell(): ReturnType<typeof spawnScreen> {
  const env = { PS1: '> ', INPUTRC: '/dev/null', HISTFILE: '', BASH_SILENCE_DEPRECATION_WARNING: '1' };
  const screen = await spawnScreen('bash', ['--norc', '--noprofile'], { env });
  expect(screen.frame).toBe('>');
  return screen;
}

test('edits a line, and recalls it', async () => {
  const screen = await startShell();
  await screen.type('echo ac');
  await screen.press('left', 'b');
  expect([screen.frame, screen.cursor.x]).toEqual(['> echo abc', 9]);
  await screen.press('enter', 'up', 'backspace', 'enter');
  expect(screen.frame).toBe('> echo abc\nabc\n> echo ab\nab\n>');
  await screen.press('ctrl+d');
  expect(await screen.waitForExit()).toMatchObject({ exitCode: 0 });
});

test("shows all of a pipeline's output, and gives a failing status", async () => {
  const screen = await startShell();
  await screen.paste('seq 500 | tail -n 2; exit 3');
  await screen.press('enter');
  expect(await screen.waitForExit()).toMatchObject({ exitCode: 3 });
  expect(screen.frame).toBe('> seq 500 | tail -n 2; exit 3\n499\n500\nexit');
});

test('tells a child of a new size, and interrupts it', async () => {
  const screen = await startShell();
  await screen.resize(50, 10);
  await screen.paste('stty size; cat');
  await screen.press('enter');
  await screen.waitFor('10 50');
  await screen.press('a', 'enter');
  expect(screen.frame).toBe('> stty size; cat\n10 50\na\na');
  await screen.press('ctrl+c');
  expect(screen.frame).toMatch(/\^C\n>$/);
});
