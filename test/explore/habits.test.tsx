import { appendFileSync, createWriteStream, existsSync } from 'node:fs';
import { MultiSelect, Select, TextInput } from '@inkjs/ui';
import { Box, Text, useInput } from 'ink';
import SelectInput from 'ink-select-input';
import { explore } from 'inkproof';
import { useEffect, useState, useSyncExternalStore } from 'react';
import { expect, test, vi } from 'vitest';
import { createFolder } from '../project.js';
import { findingsOf } from './found.js';

/** Enter leads from the first page to the second, on which the handler gets the keys. */
function Pages({ hint, handle = (_input, _key) => {}, turn = () => {}, onDone = () => {} }) {
  const [isLast, setLast] = useState(false);
  useInput((input, key) => {
    if (isLast) return key.return ? onDone() : handle(input, key);
    if (!key.return) return;
    turn();
    setLast(true);
  });
  return <Text>{isLast ? hint : 'Welcome'}</Text>;
}

test('a key that calls a callback of the app is neither dead nor a dead end', async () => {
  const hint = 'Press Enter to finish';
  expect(await findingsOf(() => <Pages hint={hint} />)).toEqual(['dead-end enter', 'dead-key enter enter']);
  expect(await findingsOf(() => <Pages hint={hint} onDone={() => {}} />)).toEqual([]);
});

test('nor is a key that calls a mock', async () => {
  const open = vi.fn();
  const handle = (input) => input === 'o' && open();
  expect(await findingsOf(() => <Pages hint="Press o to open the docs" handle={handle} />)).toEqual([]);
});

test('the screen that follows a splash counts as the start, unless it ignores every key', async () => {
  function App({ tabs }) {
    const [tab, setTab] = useState(-1);
    useEffect(() => void setTimeout(() => setTab(0), 500), []);
    useInput((_, key) => key.tab && tab >= 0 && setTab((tab + 1) % tabs.length));
    return <Text>{tabs[tab] ?? 'Loading'}</Text>;
  }
  expect(await findingsOf(() => <App tabs={['Jobs', 'Workers']} />)).toEqual([]);
  expect(await findingsOf(() => <App tabs={['Jobs']} />)).toEqual(['dead-end 500']);
});

test('a store that the function creates gets the same time and random numbers at each mount', async () => {
  function createStore() {
    let [text, notify] = [`Started at ${Date.now()} as ${Math.random()}`, () => {}];
    setTimeout(() => ((text = 'Connected'), notify()), 60_000);
    return { subscribe: (listener) => ((notify = listener), () => {}), read: () => text };
  }
  function App({ store }) {
    useInput(() => {});
    return <Text>{useSyncExternalStore(store.subscribe, store.read)}</Text>;
  }
  const create = () => <App store={createStore()} />;
  const map = await explore(create, { allow: ['dead-end'] });
  expect(map.screens.at(-1)).toBe('Connected');
  expect((await explore(create, { allow: ['dead-end'] })).outline).toBe(map.outline);
});

test.for([
  ['appendFileSync', (file) => appendFileSync(file, 'line')],
  ['a stream', (file) => void createWriteStream(file, { flags: 'a' }).end('line')],
] as const)('a log that %s appends to is left alone, and hides no fault', async ([, log]) => {
  const file = createFolder({}).path('debug.log');
  const handle = (input) => {
    if (input !== 'd') return;
    log(file);
    throw new Error('boom');
  };
  const create = () => <Pages hint="Ready" turn={() => log(file)} handle={handle} />;
  expect(await findingsOf(create, { steps: 600 })).toEqual(['crash enter d']);
  expect(existsSync(file)).toBe(false);
});

test('a list that counts its laps is tried in full, so a dead key beside it is found', async () => {
  const items = ['Red', 'Green', 'Blue'].map((label) => ({ label, value: label }));
  const create = () => (
    <Box flexDirection="column">
      <SelectInput items={items} />
      <Text>Esc back</Text>
    </Box>
  );
  expect(await findingsOf(create, { steps: 2000 })).toEqual(['dead-key escape']);
});

test('a list is one screen however it is scrolled or cut, and so is a line that toggles', async () => {
  function App() {
    const [names, setNames] = useState('Ant Bee Cat Dog Eel Fox'.split(' '));
    const [isSorted, setSorted] = useState(false);
    useInput((input) => (input === 'd' ? setNames(names.slice(1)) : input === 's' && setSorted(!isSorted)));
    return (
      <Box flexDirection="column">
        <Text>Sorting is {isSorted ? 'on' : 'off'}</Text>
        {names.slice(0, 3).map((name) => (
          <Text key={name}>{name}</Text>
        ))}
      </Box>
    );
  }
  expect((await explore(() => <App />)).screens).toEqual(['Sorting is off']);
});

test.each([
  ['crashes', () => JSON.parse('{')],
  ['exits', () => process.exit(0)],
  ['does nothing', () => {}],
])('Enter is tried after each answer, though it %s after the first that were tried', async (_, refuse) => {
  function App() {
    const [[dish, isNamed], setOrder] = useState(['', false]);
    const submit = () => (dish === 'tea' ? setOrder([dish, true]) : refuse());
    const options = ['tea', 'cake', 'soup'].map((value) => ({ label: value, value }));
    if (!dish) return <Select options={options} onChange={(value) => setOrder([value, false])} />;
    if (isNamed) return <Text>Thanks for the order</Text>;
    return (
      <Box flexDirection="column">
        <Text>Your name</Text>
        <TextInput onSubmit={submit} />
      </Box>
    );
  }

  const { screens } = await explore(() => <App />, { steps: 1500 }).catch(({ map }) => map);

  expect(screens).toContain('Thanks for the order');
});

test('a fault that needs the first answer and one of the last is found', async () => {
  const optionsOf = (...values) => values.map((value) => ({ label: value, value }));
  function App() {
    const [answers, setAnswers] = useState([]);
    const next = (answer) => setAnswers([...answers, answer]);
    const pages = [
      [
        'Database',
        <Select key="0" options={optionsOf('postgres', 'mysql', 'sqlite', 'mongo')} onChange={next} />,
      ],
      ['Host name', <TextInput key="1" onSubmit={(text) => text && next(text)} />],
      ['User name', <TextInput key="2" onSubmit={(text) => text && next(text)} />],
      ['Password', <TextInput key="3" onSubmit={next} />],
      ['Extras', <MultiSelect key="4" options={optionsOf('backup', 'metrics', 'tls')} onSubmit={next} />],
    ];
    if (answers[0] === 'mysql' && answers[4]?.length === 3) throw new Error('too much for mysql');
    const [title, field] = pages[answers.length] ?? ['All done'];
    return (
      <Box flexDirection="column">
        <Text>{title}</Text>
        {field}
      </Box>
    );
  }

  await expect(explore(() => <App />, { bail: true })).rejects.toThrow('too much for mysql');
}, 120_000);
