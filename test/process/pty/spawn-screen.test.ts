import { createSandbox, spawnScreen } from 'inkproof/process';
import { describePty } from 'inkproof/vitest';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { isAlive } from '../alive.js';

const sh = (script, options) => spawnScreen('sh', ['-c', script], options);
const node = (script, options) => spawnScreen('node', ['-e', script], options);
const picker = (...args) => spawnScreen('node', ['test/process/fixtures/picker.mjs', ...args]);
const raw = 'process.stdin.setRawMode(true);';
const write = 'const write = (text) => process.stdout.write(text);';
afterEach(() => void vi.useRealTimers());

describePty('the terminal', () => {
  it('has the given size, and follows a resize', async () => {
    const screen = await node(
      `const show = () => console.log(process.stdout.columns + 'x' + process.stdout.rows);
       show(); process.stdout.on('resize', show); process.stdin.resume()`,
      { columns: 40, rows: 10 },
    );
    await screen.resize(60);
    expect([screen.frame, screen.columns]).toEqual(['40x10\n60x10', 60]);
  });

  it('is the same on every host, unless the test says otherwise', async () => {
    const screen = await sh('echo "$TERM $TZ ${CI-none} ${FORCE_COLOR-none}"', {
      env: { FORCE_COLOR: undefined },
    });
    await screen.waitForExit();
    expect(screen.frame).toBe('xterm-256color UTC none none');
  });

  it('does not force colour on an app that is given NO_COLOR', async () => {
    const screen = await sh('echo "${FORCE_COLOR-none}"', { env: { NO_COLOR: '1' } });
    expect(screen.frame).toBe('none');
  });

  it.each([
    ['the cursor position', '\\x1b[6n', '[1;1R'],
    ['the device attributes', '\\x1b[c', '[?1;2c'],
    ['the background colour', '\\x1b]11;?\\x07', ']11;rgb:0000/0000/0000'],
    ['a query in mid-frame', '\\x1b[?2026h\\x1b[6n', '[1;1R'],
  ])('answers %s', async (_, query, answer) => {
    const screen = await node(
      `${raw}${write} write('${query}');
       process.stdin.on('data', (data) => write(String(data).replace(/\\x1b\\\\?|\\x07/g, '') + '\\x1b[?2026l'))`,
    );
    expect(screen.frame).toBe(answer);
  });

  it('names paths when asked to', async () => {
    const sandbox = createSandbox();
    const screen = await sh('printf "\\033[32m%s\\033[0m/a.txt" "$PWD"', { sandbox, paths: sandbox.paths });
    expect(screen.frame).toBe('<CWD>/a.txt');
  });

  it('refuses a command that cannot start, and a bad size', async () => {
    await expect(spawnScreen('./missing')).rejects.toThrow('Could not start ./missing');
    await expect(spawnScreen('true', [], { columns: 0 })).rejects.toThrow('columns');
    await expect(spawnScreen('true', [], { cols: 80 })).rejects.toThrow('unknown option "cols"');
  });
});

describePty('keys', () => {
  it('reach an Ink app one by one, under fake timers too', async () => {
    vi.useFakeTimers();
    const screen = await picker();
    await screen.press('down', 'down', 'enter');
    expect(screen.frame).toBe('log: plum');
    await screen.press('escape', 'q', 'z');
    await screen.type('ab');
    expect(screen.frame).toBe('log: plum,escape,q,a,b');
  });

  it('that repeat arrive one by one, and only the last waits for timers', async () => {
    const screen = await node(
      `${raw} let sizes = '', timer; process.stdin.on('data', (data) => {
         sizes += data.length; clearTimeout(timer); timer = setTimeout(console.log, 60, sizes) })`,
    );
    await screen.press('down', 'down', 'down', 'down', 'enter');
    expect(screen.frame).toMatch(/(^|\n)3333\n33331$/);
    await expect(screen.press()).rejects.toThrow('press() needs at least one key.');
  });

  it('wait while the app has stopped listening', async () => {
    const screen = await picker();
    await screen.press('l', 'enter');
    expect(screen.frame).toBe('log: fig');
  });

  it('reach an app that never stops painting', async () => {
    const screen = await picker('--animate');
    await screen.press('down', 'down', 'enter');
    expect(screen.frame).toMatch(/^log: plum\ntick \d+$/);
  });

  it('reach an app that never sleeps', async () => {
    const screen = await node(
      `${raw} process.stdin.on('data', (data) => console.log('got ' + data)); (function spin() { setImmediate(spin) })()`,
    );
    await screen.press('a', 'b');
    expect(screen.frame).toBe('got a\ngot b');
  });

  it('reach an app that floods the terminal', async () => {
    const screen = await spawnScreen('yes', ['\r'.repeat(999) + '\x1b[H'], { timeout: 600_000 });
    await screen.press('ctrl+c');
    expect((await screen.waitForExit()).signal).toBe('SIGINT');
  });

  it('wait for an app that computes for a long time before it listens', async () => {
    const screen = await node(
      `while (process.cpuUsage().user + process.cpuUsage().system < 2e6); ${raw} process.stdin.on('data', (data) => console.log(data[0] + ''))`,
      { timeout: 60_000 },
    );
    await screen.press('enter');
    expect(screen.frame).toBe('13');
  });

  it('wait for an app that prompts before it listens', async () => {
    const screen = await node(
      `console.log('go'); setTimeout(() => { ${raw} process.stdin.on('data', (data) => console.log(data[0] + '')) }, 400)`,
    );
    await screen.press('enter');
    expect(screen.frame).toBe('go\n13');
  });

  it("keep Escape apart from the next key through readline's long hold", async () => {
    const screen = await node(
      `${raw} require('readline').emitKeypressEvents(process.stdin);
       process.stdin.on('keypress', (_, key) => console.log(JSON.stringify(key.sequence)))`,
    );
    await screen.press('escape', 'q');
    expect(screen.frame).toBe('"\\u001b"\n"q"');
  });

  it('stay in order when the calls are not awaited in turn', async () => {
    const screen = await sh('read line; echo "got $line"');
    await Promise.all([screen.type('abc'), screen.press('enter')]);
    expect(screen.frame).toBe('abc\ngot abc');
  });

  it('include a paste larger than the kernel buffer', async () => {
    const screen = await node(
      `${raw} let size = 0; process.stdin.on('data', (data) => { size += data.length; if (data.includes('.')) console.log(size + '') })`,
    );
    await screen.paste(`${'x'.repeat(200_000)}.`);
    expect(screen.frame).toBe('200001');
  });

  it('fail when they would be lost', async () => {
    const deaf = await spawnScreen('sleep', ['600'], { timeout: 200 });
    await expect(deaf.press('a')).rejects.toThrow('the app was not reading its terminal');
    const stuck = await sh('stty raw; sleep 600', { timeout: 200 });
    await expect(stuck.press('a')).rejects.toThrow('the app had not read the input');
    const gone = await sh('read line');
    await expect(gone.press('enter', 'a')).rejects.toThrow(
      'the app has exited with code 0, so the input would be lost',
    );
  });
});

describePty('frames', () => {
  it('are whole when the app marks them, however slowly it writes', async () => {
    const screen = await node(
      `${raw}${write} write('old'); process.stdin.on('data', () => {
         write('\\x1b[?2026h\\x1b[2J\\x1b[Htop\\r\\n'); setTimeout(write, 400, 'bottom\\x1b[?2026l') })`,
    );
    const seen = new Set();
    await Promise.all([
      screen.press('a'),
      screen.waitFor(({ frame }) => seen.add(frame) && frame.includes('top')),
    ]);
    expect([...seen]).toEqual(['old', 'top\nbottom']);
  });

  it('are whole when the app pauses briefly, or computes, between writes', async () => {
    const screen = await node(
      `${write} process.stdin.resume(); setTimeout(() => { write('top\\n'); setTimeout(() => {
         write('middle\\n'); for (const end = Date.now() + 300; Date.now() < end; ); write('bottom') }, 40) }, 300)`,
    );
    await screen.waitFor('top');
    expect(screen.frame).toBe('top\nmiddle\nbottom');
  });

  it('that pass quickly can be waited for and read', async () => {
    const screen = await node(
      `${write} const paint = (text) => write('\\x1b[?2026h\\r\\x1b[K' + text + '\\x1b[?2026l');
       process.on('SIGUSR2', () => setTimeout(() => (paint('saving'), paint('saved')), 200)); process.stdin.resume()`,
    );
    const saving = screen.waitFor('saving');
    process.kill(screen.pid, 'SIGUSR2');
    await saving;
    expect(screen.frame).toBe('saving');
    await screen.waitFor('saved');
  });

  it('hold all of a 60 KB burst before exit, 100 times of 100', async () => {
    const text = Array.from({ length: 1000 }, (_, line) => `${line}`.padEnd(60, '.')).join('\n');
    const sandbox = createSandbox({ files: { text } });
    let whole = 0;
    for (let run = 0; run < 100; run++) {
      const screen = await spawnScreen('cat', ['text'], { sandbox });
      await screen.waitForExit();
      if (screen.frame === text) whole++;
      await screen.close();
    }
    expect(whole).toBe(100);
  });
});

describePty('a wait that fails', () => {
  it('shows the screen and the keys', async () => {
    const screen = await sh('printf "Name? "; read name');
    await screen.type('demo');
    await expect(screen.waitFor('Done', { timeout: 50 })).rejects.toThrow(
      /waitFor\("Done"\) gave up[^]*Name\? demo[^]*Keys sent: "demo"/,
    );
    await expect(screen.waitForExit({ timeout: 50 })).rejects.toThrow('still running after 50 ms');
  });

  it('says so at once if the app has exited', async () => {
    const screen = await sh('echo bye; exit 3');
    await expect(screen.waitFor('Done', { timeout: 600_000 })).rejects.toThrow('exited with code 3');
  });
});

describePty('the end', () => {
  it('comes by a signal, from kill or from Ctrl+C', async () => {
    const [killed, interrupted] = await Promise.all([
      spawnScreen('sleep', ['600']),
      spawnScreen('sleep', ['600']),
    ]);
    await killed.kill('SIGTERM');
    await interrupted.press('ctrl+c');
    expect(await killed.waitForExit()).toEqual({ exitCode: null, signal: 'SIGTERM', error: undefined });
    expect((await interrupted.waitForExit()).signal).toBe('SIGINT');
  });

  it('takes every child with it', async () => {
    const screen = await sh('trap "" HUP TERM; sleep 600 & echo $!; wait', { sandbox: false });
    const pids = [screen.pid, screen.frame];
    await screen.close();
    await expect.poll(() => pids.map(isAlive), { timeout: 20_000 }).toEqual([false, false]);
  });

  it('fails the test if a component threw, whatever the exit code', async () => {
    const script = `import { render } from 'ink'; import { createElement } from 'react';
      process.on('unhandledRejection', () => {});
      render(createElement(() => { throw new Error('no profile') }))`;
    const screen = await spawnScreen('node', ['--input-type=module', '-e', script], { cwd: '.' });
    await expect.poll(() => isAlive(screen.pid), { timeout: 60_000 }).toBe(false);
    expect((await screen.waitForExit()).exitCode).toBe(0);
    await expect(screen.close()).rejects.toThrow('the app has crashed, and exited with code 0');
  });

  it('fails the test if a component threw a long message, and a timer keeps the process alive', async () => {
    const script = `import { render } from 'ink'; import { createElement } from 'react';
      process.on('unhandledRejection', () => {});
      setInterval(() => {}, 2 ** 30);
      render(createElement(() => { throw new Error('no profile '.repeat(20)) }))`;
    const screen = await spawnScreen('node', ['--input-type=module', '-e', script], { cwd: '.' });
    await screen.waitFor('no profile', { timeout: 60_000 });
    await expect(screen.close()).rejects.toThrow('the app has crashed, though its process lived on');
  });

  it("is no failure if the app's own log says ERROR, or if its sandbox is removed", async () => {
    const [logs, removed] = [await sh('echo "  ERROR  retried at 12:30:45"'), await sh('read line')];
    await logs.waitForExit();
    removed.sandbox[Symbol.dispose]();
    await expect(Promise.all([logs.close(), removed.close()])).resolves.toHaveLength(2);
  });

  it.each([
    ['exit 2', 'exited with code 2'],
    ['missing-command', 'exited with code 127'],
    ['kill -TERM $$', 'been ended by SIGTERM'],
    ['kill -KILL $$', 'been ended by SIGKILL'],
  ])('fails the test that never asked about: %s', async (script, ending) => {
    const screen = await sh(script);
    await expect(screen.close()).rejects.toThrow(
      `the app has ${ending}. If that is meant, call waitForExit()`,
    );
  });

  it('may be a failure that the test has read or caused, or a cancelled prompt', async () => {
    const stops = 'trap "exit 1" INT TERM; read line';
    const screens = await Promise.all([sh('exit 2'), sh(stops), sh(stops), sh('exit 130')]);
    await Promise.all([screens[0].waitForExit(), screens[1].kill(), screens[2].press('ctrl+c')]);
    await expect(Promise.all(screens.map((screen) => screen.close()))).resolves.toHaveLength(4);
  });

  it('fails the test if a signal made the app crash', async () => {
    const screen = await node(`process.on('SIGTERM', () => null.save()); process.stdin.resume()`);
    await screen.kill();
    await expect(screen.close()).rejects.toThrow('the app has crashed, and exited with code 1');
  });

  it('fails the test if the app crashed and the test never asked', async () => {
    const screen = await picker();
    await screen.press('!');
    await expect(screen.close()).rejects.toThrow(/exited with code 1[^]*picker broke/);
  });
});

describePty('other programs', () => {
  const inquirer = () => spawnScreen('node', ['test/process/fixtures/inquirer.mjs']);

  describe('@inquirer/prompts', () => {
    it('takes the defaults', async () => {
      const screen = await inquirer();
      await screen.press('enter', 'enter', 'enter');
      expect((await screen.waitForExit()).exitCode).toBe(0);
      expect(screen.frame).toBe(
        '✔ Name my-app\n✔ Region us\n✔ Deploy? Yes\n{"name":"my-app","region":"us","deploy":true}',
      );
    });

    it('runs a validator', async () => {
      const screen = await inquirer();
      await screen.type('a b');
      await screen.press('enter');
      expect(screen.frame).toBe('? Name a b\n> No spaces, please');
      await screen.press('backspace', 'backspace', 'enter', 'down', 'down', 'enter', 'n', 'enter');
      expect(screen.frame).toContain('{"name":"a","region":"ap","deploy":false}');
    });

    it('cancels', async () => {
      const screen = await inquirer();
      await screen.press('enter', 'ctrl+c');
      expect((await screen.waitForExit()).exitCode).toBe(130);
      expect(screen.frame).toMatch(/\nCancelled$/);
      expect(screen.cursor.visible).toBe(true);
    });
  });

  it('a shell script reads lines, with and without echo', async () => {
    const screen = await sh(
      'printf "User: "; read u; stty -echo; printf "Password: "; read p; stty echo; echo; echo "$u $p"',
    );
    await screen.type('adx');
    await screen.press('backspace', 'a', 'enter');
    await screen.type('secret');
    expect(screen.frame).toBe('User: ada\nPassword:');
    await screen.press('enter');
    expect(screen.frame).toBe('User: ada\nPassword:\nada secret');
  });

  it('Python reads a line, then keys in curses', async () => {
    const script = `import curses
name = input("Name: ")
def pick(window):
    return [window.getkey() for _ in range(3)]
print(name, curses.wrapper(pick))`;
    const screen = await spawnScreen('python3', ['-c', script]);
    await screen.type('ada');
    await screen.press('enter', 'down', 'escape', 'q');
    await screen.waitForExit();
    expect(screen.frame).toBe("Name: ada\nada ['KEY_DOWN', '\\x1b', 'q']");
  });
});
