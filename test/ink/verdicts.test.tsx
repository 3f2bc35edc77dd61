import { readFile } from 'node:fs/promises';
import { Box, Text, useApp, useInput } from 'ink';
import { createSnapshotKit, renderAtWidths, renderScreen, renderSnapshot } from 'inkproof';
import { Component, type PropsWithChildren, useEffect, useState, version } from 'react';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Lifetime } from '../../src/host/lifetime.js';

function OnMount({ run }) {
  const app = useApp();
  useEffect(() => void run(app), [run, app]);
  return <Text>up</Text>;
}

function OnKey({ run }) {
  const app = useApp();
  useInput((input) => void run(app, input));
  return <Text>up</Text>;
}

/** Runs `work` as a test of its own, and rejects if that test would fail. */
async function asTest(work) {
  const lifetime = new Lifetime();
  await lifetime.run(work);
  await lifetime.end({ name: 'inner', failed: false });
}

function silenceReact() {
  const spy = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return spy;
}

describe.each([
  ['exit(error)', (app) => app.exit(new Error('no space')), 1],
  ['process.exit(2)', () => process.exit(2), 2],
  ['process.exitCode and exit()', (app) => ((process.exitCode = 3), app.exit()), 3],
  ['process.exitCode, with nothing left to do', () => (process.exitCode = 4), 4],
])('%s', (_, run, exitCode) => {
  const element = <OnMount run={run} />;
  const waiver = "pass { allow: ['failed-exit'] }.";

  test('fails a test that never looks', async () => {
    await expect(asTest(() => renderSnapshot(element).frame)).rejects.toThrow(waiver);
    await expect(asTest(() => renderScreen(element))).rejects.toThrow(waiver);
    expect(() => renderAtWidths(element)).toThrow(waiver);
  });

  test('passes one that looks, however late', async () => {
    const snapshot = renderSnapshot(element);
    const screen = await renderScreen(element);
    expect([(await screen.waitForExit()).exitCode, snapshot.exit?.exitCode]).toEqual([exitCode, exitCode]);
    expect(process.exitCode).toBeUndefined();
  });

  test('passes one that allows it', () => {
    expect(renderSnapshot(element, { allow: ['failed-exit'] }).frame).toBe('up');
    expect(renderAtWidths(element, { allow: ['failed-exit'], widths: [9] })).toBe('━━ 9 columns ━━\nup');
  });
});

test("a call's allow adds to its kit's", async () => {
  expect(() => createSnapshotKit({ allow: ['unread-keys' as never] })).toThrow('Did you mean "unread-key"?');
  const kit = createSnapshotKit({ allow: ['unread-key'] });
  const screen = await kit.renderScreen(<OnMount run={() => setTimeout(() => process.exit(1), 10)} />, {
    allow: ['failed-exit'],
  });
  await screen.press('a');
  await screen.advance(10);
  await expect(screen.close()).resolves.toBeUndefined();
});

describe('process.exit', () => {
  test.each([
    ['exits again', () => process.exit(1)],
    ['sets a code', () => (process.exitCode = 1)],
    ['throws', () => JSON.parse('')],
  ])('is the end, though a catch around it prints and %s', async (_, then) => {
    const run = async () => {
      try {
        await Promise.resolve();
        process.exit(0);
      } catch {
        console.error('failed');
        process.stdout.write('failed');
        then();
      }
    };
    const screen = await renderScreen(<OnKey run={run} />);
    await screen.press('q');
    expect([screen.exit?.exitCode, screen.frame]).toEqual([0, 'up']);
  });
});

describe('process.exitCode', () => {
  test('stays with the app that set it, while others run', async () => {
    const finish = async (code, reads) => {
      const run = async (app) => {
        await Promise.resolve();
        if (code) process.exitCode = code;
        for (let read = 0; read < reads; read++) await readFile(import.meta.filename);
        app.exit();
      };
      const screen = await renderScreen(<OnKey run={run} />);
      await screen.press('a');
      return (await screen.waitForExit()).exitCode;
    };
    expect(await Promise.all([finish(3, 20), finish(0, 2), finish(5, 10)])).toEqual([3, 0, 5]);
  });

  test('can be read back by the app, and fails nothing while the app still listens', async () => {
    const run = (_, key) => (key === 's' ? (process.exitCode = 7) : process.exit());
    const [ended, running] = [
      await renderScreen(<OnKey run={run} />),
      await renderScreen(<OnKey run={run} />),
    ];
    await running.press('s');
    await ended.press('s', 'q');
    expect([ended.exit?.exitCode, running.exit, process.exitCode]).toEqual([7, undefined, undefined]);
  });
});

test('a handled Ctrl+C excuses no failure that a timer brings later', async () => {
  const run = () => setTimeout(() => process.exit(1), 5000);
  const screen = await renderScreen(<OnKey run={run} />, { exitOnCtrlC: false });
  await screen.press('ctrl+c');
  await screen.advance(5000);
  await expect(screen.close()).rejects.toThrow('exited with code 1');
});

describe("an error that the app's boundary catches", () => {
  class Guard extends Component<PropsWithChildren> {
    state = { hasFailed: false };
    static getDerivedStateFromError = () => ({ hasFailed: true });
    render = () => (this.state.hasFailed ? <Text>sorry</Text> : this.props.children);
  }
  const error = new Error('no profile');
  const fail = () => {
    throw error;
  };
  function Fragile() {
    const [isBroken, setBroken] = useState(false);
    useInput(() => setBroken(true));
    return isBroken ? fail() : <Text>ok</Text>;
  }

  test('fails the step, once, with the error as the cause', async () => {
    silenceReact();
    const screen = await renderScreen(
      <Guard>
        <Fragile />
      </Guard>,
    );
    const failure = await screen.press('x').catch((thrown) => thrown);
    expect(failure.message).toMatch(
      /^press\("x"\) failed: <Fragile> threw, and an error boundary of the app's caught it: no profile\n[^]*\['caught-error'\][^]*│ sorry/,
    );
    expect(failure.cause).toBe(error);
    await screen.close();
  });

  test('fails a snapshot, unless it is allowed', () => {
    silenceReact();
    const element = (
      <Guard>
        <OnMount run={fail} />
      </Guard>
    );
    expect(() => renderSnapshot(element)).toThrow('caught it: no profile');
    expect(renderSnapshot(element, { allow: ['caught-error'] }).frame).toBe('sorry');
  });

  test('is not what process.exit throws', () => {
    const element = (
      <Guard>
        <OnMount run={() => process.exit(0)} />
      </Guard>
    );
    expect(renderSnapshot(element).frame).toBe('up');
  });
});

describe('a warning from React', () => {
  const rows = (key?: string) => ['a', 'b'].map((item) => <Text key={key}>{item}</Text>);
  const SameKeys = () => <Box>{rows('same')}</Box>;
  const NoKeys = () => <Box>{rows()}</Box>;
  const Child = ({ tell }) => (tell(true), (<Text>ab</Text>));
  const SetsParent = () => {
    const [isTold, tell] = useState(false);
    return isTold ? <Text>ab</Text> : <Child tell={tell} />;
  };

  test.each([
    ['two children with the same key, `same`', SameKeys],
    ['should have a unique "key" prop', NoKeys],
    ['Cannot update a component', SetsParent],
  ])('fails every render that causes it, and is no part of the frame: %s', async (words, Faulty) => {
    const spy = silenceReact();
    expect(renderSnapshot(<Faulty />, { allow: ['react-warning'] }).frame).toBe('ab');
    expect(spy).toHaveBeenCalledOnce();
    expect(() => renderSnapshot(<Faulty />)).toThrow(words);
    spy.mockRestore();
    await Promise.all(
      [1, 2].map(() => expect(renderScreen(<Faulty />)).rejects.toThrow("['react-warning']")),
    );
    expect(renderSnapshot(<Text>sound</Text>).frame).toBe('sound');
  });

  // React 18 checks keys as an element is made, which here is the test's doing.
  test.skipIf(version.startsWith('18.'))('fails each render of one shared element', () => {
    silenceReact();
    const shared = <Box>{rows()}</Box>;
    for (const _ of [1, 2]) expect(() => renderSnapshot(shared)).toThrow('unique "key"');
  });

  test('that React cannot give twice fails no test', () => {
    silenceReact();
    const ReadsKey = (props) => <Text>{props.key ?? 'none'}</Text>;
    expect(renderSnapshot(<ReadsKey key="a" />).frame).toBe('none');
  });
});
