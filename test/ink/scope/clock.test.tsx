import { setTimeout as sleep } from 'node:timers/promises';
import { Static, Text } from 'ink';
import { makeStoreForSnapshot, renderScreen, renderSnapshot } from 'inkproof';
import { act, useEffect, useState, useSyncExternalStore } from 'react';
import { afterEach, expect, test, vi } from 'vitest';

afterEach(() => vi.useRealTimers());

function Countdown({ from }) {
  const [left, setLeft] = useState(from);
  useEffect(() => {
    const timer = left > 0 ? setTimeout(() => setLeft(left - 1), 1000) : undefined;
    return () => clearTimeout(timer);
  }, [left]);
  return (
    <Text>
      {left} at {new Date().toISOString().slice(11, 19)} {performance.now()}
    </Text>
  );
}

function Log({ start }) {
  const [lines, setLines] = useState<string[]>([]);
  useEffect(() => void start((line) => setLines((all) => [...all, `${line}@${performance.now()}`])), [start]);
  return <Text>{lines.join(' ') || 'none'}</Text>;
}

test.each(['real', 'fake'])(
  'a countdown that re-arms in an effect reaches zero, with %s timers in the test',
  async (timers) => {
    if (timers === 'fake') vi.useFakeTimers();
    const screen = await renderScreen(<Countdown from={5} />);
    await screen.advance(2999);
    expect(screen.frame).toBe('3 at 00:00:02 2000');
    await screen.advance(2001);
    expect(screen.frame).toBe('0 at 00:00:05 5000');
  },
);

test('fake timers can be turned on and off while a screen is open', async () => {
  const screen = await renderScreen(<Countdown from={3} />);
  vi.useFakeTimers();
  await screen.advance(1000);
  expect(vi.getTimerCount()).toBe(0);
  vi.useRealTimers();
  await screen.advance(2000);
  expect(screen.frame).toBe('0 at 00:00:03 3000');
});

test.each(['real', 'fake'])(
  "a formatter that is given no date shows the app's, with %s timers in the test",
  async (timers) => {
    const shared = new Intl.DateTimeFormat('en-US', { year: 'numeric' });
    const Years = () => (
      <Text>
        {shared.format()} {shared.formatToParts()[0]!.value} {shared.format(0)}{' '}
        {new Intl.DateTimeFormat().format()}
      </Text>
    );
    if (timers === 'fake') vi.useFakeTimers();
    const screen = await renderScreen(<Years />, { now: '2001-02-03' });
    expect(screen.frame).toBe('2001 2001 1970 2/3/2001');
    expect(Number(shared.format())).toBeGreaterThan(2024);
  },
);

test("the test's own clock stays real", async () => {
  const screen = await renderScreen(<Countdown from={1} />);
  await screen.advance(10);
  // That this real timer fires is the behaviour under test.
  await new Promise((fired) => void setTimeout(fired, 1));
  expect(new Date().getFullYear()).toBeGreaterThan(2024);
  expect(screen.frame).toBe('1 at 00:00:00 0');
});

test('timers keep their order, and can be cleared by number or refreshed', async () => {
  const start = (log: (line: string) => void) => {
    setTimeout(log, 20, 'b');
    setTimeout(log, 20, 'c');
    clearTimeout(Number(setTimeout(log, 5, 'cleared')));
    const refreshed = setTimeout(log, 15, 'refreshed');
    const interval = setInterval(() => (log('a'), refreshed.refresh(), clearInterval(interval)), 10);
    void sleep(30, 'slept').then(log);
    AbortSignal.timeout(40).addEventListener('abort', () => log('aborted'));
  };
  const screen = await renderScreen(<Log start={start} />);
  await screen.waitFor('aborted');
  expect(screen.frame).toBe('a@10 b@20 c@20 refreshed@25 slept@30 aborted@40');
});

test('a loop of zero-delay timers does not hold a step', async () => {
  const spin = () => setTimeout(spin);
  expect((await renderScreen(<Log start={spin} />)).frame).toBe('none');
});

test('two screens keep their own clocks, random numbers and <Static> rows', async () => {
  function Ticker() {
    const [rows, setRows] = useState<string[]>([]);
    useEffect(
      () =>
        void setInterval(
          () => setRows((all) => [...all, `${performance.now()} ${Math.floor(Math.random() * 100)}`]),
          100,
        ),
      [],
    );
    return <Static items={rows}>{(row) => <Text key={row}>{row}</Text>}</Static>;
  }
  const [a, b] = await Promise.all([renderScreen(<Ticker />), renderScreen(<Ticker />)]);
  await Promise.all([a.advance(300), b.advance(100)]);
  expect(renderSnapshot(<Countdown from={9} />).frame).toBe('9 at 00:00:00 0');
  expect([a.frame, b.frame]).toEqual(['100 62\n200 0\n300 52', '100 62']);
});

test.each([
  ['directly', (change) => change()],
  ['inside act', (change) => act(change)],
])("a store that the test changes %s renders on each screen's own clock", async (_, through) => {
  const store = makeStoreForSnapshot({ isOn: false });
  const View = () =>
    useSyncExternalStore(store.subscribe, store.getState).isOn ? <Countdown from={1} /> : <Text>off</Text>;
  const [a, b] = [await renderScreen(<View />), await renderScreen(<View />, { now: 60_000 })];
  await through(() => store.setState({ isOn: true }));
  expect(new Date().getFullYear()).toBeGreaterThan(2024);
  await a.advance(1000);
  expect([a.frame, b.frame]).toEqual(['0 at 00:00:01 1000', '1 at 00:01:00 0']);
  expect(new Date().getFullYear()).toBeGreaterThan(2024);
});

test("run starts work on the app's clock, and rerender keeps state", async () => {
  let log!: (line: string) => void;
  const start = (given) => (log = given);
  const screen = await renderScreen(<Log start={start} />);
  await screen.run(() => setTimeout(log, 60_000, 'late'));
  await screen.rerender(<Log start={start} />);
  await screen.waitFor('late');
  expect(screen.frame).toBe('late@60000');
});

test('the real clock runs by itself and cannot be advanced', async () => {
  const screen = await renderScreen(
    <Log start={(log) => setTimeout(() => log(new Date().getFullYear() > 2024), 5)} />,
    { clock: 'real' },
  );
  await screen.waitFor(/^true@/);
  await expect(screen.advance(1)).rejects.toThrow('needs the virtual clock');
});
