import { useStore as useNanostore } from '@nanostores/react';
import { configureStore, createSlice } from '@reduxjs/toolkit';
import { Text } from 'ink';
import { createSnapshotKit, makeStoreForSnapshot, renderSnapshot } from 'inkproof';
import { atom, map } from 'nanostores';
import { useEffect, useSyncExternalStore } from 'react';
import { Provider, shallowEqual, useSelector } from 'react-redux';
import { expect, test } from 'vitest';
import { create, createStore, useStore } from 'zustand';

const initial = () => ({ region: 'us', user: { name: 'a' }, since: Date.now() });
const Line = ({ state }) => (
  <Text>
    {state.region} {state.user.name} {state.since}
  </Text>
);

test('a zustand store is fresh, on the fixed clock, and patched by key or path', () => {
  const kit = createSnapshotKit({ createStore: () => createStore(initial) });
  const View = ({ store }) => <Line state={useStore(store)} />;
  const store = kit.makeStoreForSnapshot({ region: 'eu', 'user.name': 'b' });
  expect(kit.renderSnapshot(<View store={store} />, store).frame).toBe('eu b 1704067200000');
  expect(kit.makeStoreForSnapshot().getState().region).toBe('us');
});

test("zustand's hook counts as a store", () => {
  const kit = createSnapshotKit({ createStore: () => create(initial), now: 5 });
  const useApp = kit.makeStoreForSnapshot({ region: 'eu' });
  const View = () => <Line state={useApp()} />;
  expect(renderSnapshot(<View />, useApp).frame).toBe('eu a 5');
});

test('a nanostores map and atom', () => {
  const kit = createSnapshotKit({ createStore: () => map(initial()) });
  const View = ({ store }) => <Line state={useNanostore(store)} />;
  const store = kit.makeStoreForSnapshot({ region: 'eu' });
  expect(kit.renderSnapshot(<View store={store} />, store).frame).toBe('eu a 1704067200000');
  expect(
    createSnapshotKit({ createStore: () => atom(1) })
      .makeStoreForSnapshot(0)
      .get(),
  ).toBe(0);
});

test('a Redux Toolkit store reaches its provider, and is made if the test has none', () => {
  const slice = createSlice({
    name: 'app',
    initialState: initial,
    reducers: { patch: (state, { payload }) => ({ ...state, ...payload }) },
  });
  const kit = createSnapshotKit({
    createStore: () => configureStore({ reducer: slice.reducer }),
    patchStore: (store, patch: { region: string }) => store.dispatch(slice.actions.patch(patch)),
    wrapper: Provider,
  });
  const View = () => <Line state={useSelector((state: object) => ({ ...state }), shallowEqual)} />;
  expect(kit.renderSnapshot(<View />, kit.makeStoreForSnapshot({ region: 'eu' })).frame).toBe(
    'eu a 1704067200000',
  );
  expect(kit.renderSnapshot(<View />).frame).toBe('us a 1704067200000');
});

test('a plain class, with the kit’s defaults under the call’s options', () => {
  class Session {
    state = initial();
  }
  const kit = createSnapshotKit({
    createStore: () => new Session(),
    patchStore: (store, patch: object) => Object.assign(store.state, patch),
    columns: 5,
  });
  const store = kit.makeStoreForSnapshot({ since: 1234 });
  expect(kit.renderSnapshot(<Line state={store.state} />, store).frame).toBe('us a\n1234');
  expect(kit.renderSnapshot(<Line state={store.state} />, store, { columns: 20 }).frame).toBe('us a 1234');
});

test('capture reads before unmounting', () => {
  let hints = ['none'];
  function Hints() {
    useEffect(() => ((hints = ['enter']), () => void (hints = [])), []);
    return <Text>x</Text>;
  }
  expect(createSnapshotKit({ capture: () => hints }).renderSnapshot(<Hints />).captured).toEqual(['enter']);
  expect(hints).toEqual([]);
});

test("a timer that a store starts runs on its screen's clock", async () => {
  const kit = createSnapshotKit({
    createStore: () => createStore((set) => (setTimeout(() => set({ ready: true }), 500), { ready: false })),
  });
  const View = ({ store }) => <Text>{JSON.stringify(useStore(store))}</Text>;
  const store = kit.makeStoreForSnapshot();
  const screen = await kit.renderScreen(<View store={store} />, store);
  await screen.advance(499);
  expect(screen.frame).toBe('{"ready":false}');
  await screen.advance(1);
  expect(screen.frame).toBe('{"ready":true}');
});

test('the unbound store copies its state and tells subscribers', () => {
  const shared = { items: ['a'], count: 0 };
  const store = makeStoreForSnapshot(shared);
  store.getState().items.push('b');
  function View() {
    useEffect(() => store.setState(({ count }) => ({ count: count + 1 })), []);
    return <Text>{JSON.stringify(useSyncExternalStore(store.subscribe, store.getState))}</Text>;
  }
  expect(renderSnapshot(<View />, store).frame).toBe('{"items":["a","b"],"count":1}');
  expect(shared).toEqual({ items: ['a'], count: 0 });
});

test('an optional field can be set, and a slip cannot', () => {
  const make = createSnapshotKit({ createStore: () => createStore(initial) }).makeStoreForSnapshot as (
    patch,
  ) => { getState(): object };
  expect(make({ error: 'x' }).getState()).toMatchObject({ error: 'x', region: 'us' });
  expect(() => make({ regoin: 'eu' })).toThrow('it has no "regoin". Did you mean "region"?');
  expect(() => make({ 'user.nick': 'b' })).toThrow('user has no "nick"');
});

test.each([
  ['selectedId', 'selectedIds'],
  ['item', 'time'],
  ['from', 'form'],
  ['trial', 'trail'],
  ['step12', 'step21'],
  ['userId', 'userID'],
  ['isShown', 'isShowy'],
])('beside %s, the optional field %s can be set', (known, optional) => {
  const store = makeStoreForSnapshot({ [known]: 1 });
  store.setState({ [optional]: 2 });
  expect(store.getState()).toEqual({ [known]: 1, [optional]: 2 });
});

test('a shared store, or one that cannot be patched, is an error', () => {
  const singleton = createStore(initial);
  const kit = createSnapshotKit({ createStore: () => singleton });
  kit.makeStoreForSnapshot();
  expect(() => kit.makeStoreForSnapshot()).toThrow('returned the same store twice');
  expect(() => createSnapshotKit({ createStore: () => new Map() }).makeStoreForSnapshot({} as never)).toThrow(
    'Give createSnapshotKit a patchStore',
  );
});
