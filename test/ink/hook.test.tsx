import { readFile } from 'node:fs/promises';
import { useInput } from 'ink';
import { createSnapshotKit, makeStoreForSnapshot, renderHook } from 'inkproof';
import {
  createContext,
  StrictMode,
  Suspense,
  useContext,
  useEffect,
  useState,
  useSyncExternalStore,
} from 'react';
import { expect, test } from 'vitest';

function useCountdown(from: number, onTick = () => {}) {
  const [left, setLeft] = useState(from);
  useEffect(() => {
    if (left === 0) return;
    const timer = setTimeout(() => (onTick(), setLeft(left - 1)), 1000);
    return () => clearTimeout(timer);
  }, [left]);
  return left;
}

function useCounter() {
  const [count, setCount] = useState(0);
  const [doubled, setDoubled] = useState(0);
  useEffect(() => setDoubled(2 * count), [count]);
  return { count, doubled, add: () => setCount(count + 1), addLater: () => setTimeout(setCount, 500, 9) };
}

test("a hook runs on its screen's clock", async () => {
  const hook = await renderHook(() => useCountdown(3));
  expect(hook.current).toBe(3);
  await hook.advance(1999);
  expect(hook.current).toBe(2);
  await hook.waitFor(() => hook.current === 0);
  await hook.close();
  expect(hook.current).toBe(0);
});

test('it resolves after the I/O that the hook starts, and takes keys', async () => {
  const hook = await renderHook(() => {
    const [log, setLog] = useState<string[]>([]);
    useEffect(() => void readFile(new URL(import.meta.url)).then(() => setLog(['read'])), []);
    useInput((input) => setLog([...log, input]));
    return log;
  });
  expect(hook.current).toEqual(['read']);
  await hook.type('ab');
  expect(hook.current).toEqual(['read', 'a', 'b']);
});

test('rerender gives new props or the same ones, and keeps state', async () => {
  let renders = 0;
  const hook = await renderHook((props?: { key: string }) => (renders++, [useState(props)[0], props]), {
    initialProps: { key: 'a' },
  });
  const { rerender } = hook;
  await rerender({ key: 'b' });
  await rerender();
  expect([hook.current, renders]).toEqual([[{ key: 'a' }, { key: 'b' }], 3]);
  await rerender(undefined);
  expect(hook.current).toEqual([{ key: 'a' }, undefined]);
});

test('current follows a call of the test’s at once, effects included', async () => {
  const hook = await renderHook(useCounter, {
    wrapper: ({ children }) => <StrictMode>{children}</StrictMode>,
  });
  hook.current.add();
  hook.current.add();
  expect(hook.current).toMatchObject({ count: 2, doubled: 4 });
});

test('current follows a store at once, and two hooks stay apart', async () => {
  const store = makeStoreForSnapshot({ step: 1 });
  const hook = await renderHook(() => useSyncExternalStore(store.subscribe, store.getState).step, store);
  const other = await renderHook(() => undefined);
  store.setState({ step: 2 });
  expect([hook.current, other.current]).toEqual([2, undefined]);
});

test("run calls the hook's functions on the app's clock", async () => {
  const hook = await renderHook(useCounter);
  await hook.run(() => {
    hook.current.add();
    hook.current.addLater();
  });
  await hook.advance(499);
  expect(hook.current.count).toBe(1);
  await hook.advance(1);
  expect(hook.current.count).toBe(9);
});

test('reading current before a step has run is an error', async () => {
  const hook = await renderHook(() => useCountdown(3));
  const step = hook.advance(1000);
  expect(() => hook.current).toThrow('current was read before advance(1000) had run. Is an await missing?');
  await step;
});

test('unmount runs the clean-up, and the clock goes on', async () => {
  const ticks: string[] = [];
  const hook = await renderHook(() => {
    useEffect(() => void setTimeout(() => ticks.push('leaked'), 2000), []);
    return useCountdown(3, () => void ticks.push('cancelled'));
  });
  const { unmount } = hook;
  await unmount();
  await hook.advance(5000);
  expect([ticks, hook.current]).toEqual([['leaked'], 3]);
});

test("a hook's error fails the call, the step, the read or the close that comes next", async () => {
  const error = new Error('too many');
  function useLimit(limit: number) {
    const counter = useCounter();
    if (counter.count >= limit) throw error;
    return counter;
  }
  await expect(renderHook(useLimit, { initialProps: 0 })).rejects.toBe(error);
  expect(error.stack).toContain('During renderHook().');

  const stepped = await renderHook(useLimit, { initialProps: 1 });
  await expect(stepped.rerender(0)).rejects.toBe(error);

  const read = await renderHook(useLimit, { initialProps: 1 });
  read.current.add();
  expect(() => read.current).toThrow(error);

  const unread = await renderHook(useLimit, { initialProps: 1 });
  unread.current.add();
  await expect(unread.close()).rejects.toBe(error);
});

test('a suspended hook has no result until it has rendered', async () => {
  let loading: Promise<unknown> | undefined;
  let data: string | undefined;
  const hook = await renderHook(
    () => {
      if (data) return data;
      throw (loading ??= new Promise((resolve) => setTimeout(() => resolve((data = 'here')), 100)));
    },
    { wrapper: ({ children }) => <Suspense fallback={null}>{children}</Suspense> },
  );
  expect(() => hook.current).toThrow('hook.current was read before the hook had rendered.');
  await hook.advance(100);
  expect(hook.current).toBe('here');
});

test("a kit's hook gets its store, wrapper, defaults and capture", async () => {
  const Region = createContext('none');
  const kit = createSnapshotKit({
    createStore: () => ({ region: 'us' }),
    patchStore: (store, patch: object) => Object.assign(store, patch),
    wrapper: ({ store, children }) => <Region.Provider value={store.region}>{children}</Region.Provider>,
    capture: () => 'hint',
    now: 5,
  });
  const useLabel = (name = 'nobody') => `${name} ${useContext(Region)} ${Date.now()}`;
  const plain = await kit.renderHook(useLabel);
  expect([plain.current, plain.captured]).toEqual(['nobody us 5', 'hint']);
  expect((await kit.renderHook(useLabel, { initialProps: 'Ada' })).current).toBe('Ada us 5');
  const store = kit.makeStoreForSnapshot({ region: 'eu' });
  expect((await kit.renderHook(useLabel, store, { initialProps: 'Ada', now: 7 })).current).toBe('Ada eu 7');
});

test('a misspelled option, or anything but a function, is an error', async () => {
  await expect(renderHook(useCounter, { initalProps: 1 } as never)).rejects.toThrow(
    'Did you mean "initialProps"?',
  );
  await expect(renderHook(3 as never)).rejects.toThrow('renderHook needs a function that calls the hook');
});
