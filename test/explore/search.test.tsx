import { randomUUID } from 'node:crypto';
import { Box, Text, useApp, useFocus, useInput } from 'ink';
import { createSnapshotKit, explore, makeStoreForSnapshot } from 'inkproof';
import { useEffect, useRef, useState, useSyncExternalStore } from 'react';
import { describe, expect, test } from 'vitest';
import { findingsOf, found } from './found.js';

const boom = () => {
  throw new Error('boom');
};

function useTicks(delay) {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((count) => count + 1), delay);
    return () => clearInterval(timer);
  }, [delay]);
  return ticks;
}

describe('the search reaches', () => {
  test('the last item of a long list', async () => {
    function App() {
      const [at, setAt] = useState(0);
      useInput((_, key) =>
        key.downArrow ? setAt(Math.min(149, at + 1)) : key.return && at === 149 && boom(),
      );
      return <Text>Item {at}</Text>;
    }
    const { findings } = await found(() => <App />, { steps: 1500 });
    expect(findings[0].steps).toEqual([
      ...Array.from({ length: 149 }, () => ['press', 'down']),
      ['press', 'enter'],
    ]);
  });

  test.for(['a ref', 'a closure'])('a second retry that is counted in %s', async (place) => {
    function App({ count }) {
      const [isBusy, setBusy] = useState(false);
      const tries = useRef(0);
      useInput((input) => {
        if (input !== 'r' || isBusy) return;
        if ((place === 'a ref' ? ++tries.current : count()) === 2) boom();
        setBusy(true);
        setTimeout(() => setBusy(false), 500);
      });
      return <Text>{isBusy ? 'Trying' : 'Failed. Press r to retry'}</Text>;
    }
    const create = (tries = 0) => <App count={() => ++tries} />;
    expect(await findingsOf(() => create(), { steps: 2000 })).toEqual(['crash r 500 r']);
  });

  test('what lies behind a field and a spinner that never stops', async () => {
    function App() {
      const [text, setText] = useState('');
      const [step, setStep] = useState(0);
      useInput((input, key) => (key.return ? text && setStep(step + 1) : setText(text + input)));
      return (
        <Text>
          {'|/-\\'[useTicks(80) % 4]} {['Name', 'Owner', 'Team'][step].toUpperCase()} {text}
        </Text>
      );
    }
    expect(await findingsOf(() => <App />, { steps: 3000 })).toEqual(['crash demo enter enter enter']);
  });

  test('a timeout that is far behind a spinner', async () => {
    function App() {
      useEffect(() => void setTimeout(boom, 45_000), []);
      return <Text>Working {useTicks(100) % 3}</Text>;
    }
    expect(await findingsOf(() => <App />, { steps: 2000 })).toEqual(['crash 45000']);
  });

  test('a key that is in no hint and in no handler', async () => {
    const bindings = new Map([[String.fromCharCode(37), boom]]);
    function App() {
      useInput((input) => bindings.get(input)?.());
      return <Text>Ready</Text>;
    }
    expect(await findingsOf(() => <App />)).toEqual(['crash %']);
  });

  test('a key that works only in one state, since a handler compares with it', async () => {
    function App() {
      const [at, setAt] = useState(0);
      useInput((input, key) =>
        key.downArrow ? setAt(Math.min(3, at + 1)) : key.ctrl && input === 'k' && at === 3 && boom(),
      );
      return <Text>Row {at}</Text>;
    }
    expect(await findingsOf(() => <App />)).toEqual(['crash down down down ctrl+k']);
  });

  test("the component that has Ink's focus", async () => {
    function Button({ onPress }) {
      useInput((_, key) => key.return && onPress(), { isActive: useFocus().isFocused });
      return <Text>Button</Text>;
    }
    const buttons = [String, String, boom].map((onPress, index) => <Button key={index} onPress={onPress} />);
    const { findings } = await found(() => <Box>{buttons}</Box>);
    expect(findings.map(({ kind, message }) => [kind, message])).toEqual([['crash', 'boom']]);
  });

  function Field({ onSubmit, hint = 'Say', takesOneKey = false }) {
    const [text, setText] = useState('');
    useInput((input, key) =>
      key.return ? onSubmit(text) : (!takesOneKey || input.length === 1) && setText(text + input),
    );
    return (
      <Text>
        {hint} {text}
      </Text>
    );
  }

  test.for([
    ['no text', (text) => text === '', {}, 'crash enter'],
    ['wide text', (text) => /[^ -~]/.test(text), {}, 'crash 幅広い文字 enter'],
    ['long text', (text) => text.length > 100, {}, `crash ${'x'.repeat(101)} enter`],
    [
      'long text, where a paste does nothing',
      (text) => text.length > 100,
      { takesOneKey: true },
      `crash ${'x'.repeat(101)} enter`,
    ],
    [
      'the word that the screen asks for',
      (text) => text === 'erase',
      { hint: 'Type "erase" to go on' },
      'crash erase enter',
    ],
    ["the user's text", (text) => text === 'a@b.example', {}, 'crash a@b.example enter'],
  ] as const)('a submit with %s', async ([, breaks, props, expected]) => {
    const create = () => <Field {...props} onSubmit={(text) => breaks(text) && boom()} />;
    expect(await findingsOf(create, { texts: ['a@b.example'], steps: 2000 })).toEqual([expected]);
  });

  test("a state of the kit's store that no component reads", async () => {
    const kit = createSnapshotKit({ createStore: () => makeStoreForSnapshot({ armed: 0, title: 'Ready' }) });
    function App({ store }) {
      useInput((input) => {
        if (input === 'a') store.setState({ armed: Math.min(2, store.getState().armed + 1) });
        if (input === 'f' && store.getState().armed === 2) boom();
      });
      return <Text>{useSyncExternalStore(store.subscribe, () => store.getState().title)}</Text>;
    }
    await expect(kit.explore((store) => <App store={store} />)).rejects.toMatchObject({
      findings: [
        {
          kind: 'crash',
          steps: [
            ['press', 'a'],
            ['press', 'a'],
            ['press', 'f'],
          ],
        },
      ],
    });
  });
});

function Toggle({ useExtra = () => '' }) {
  const [isOn, setOn] = useState(false);
  const { exit } = useApp();
  useInput((input, key) => (input === 'q' ? exit() : key.return && setOn(!isOn)));
  return (
    <Text>
      {isOn ? 'Lights on' : 'Darkness'} {useExtra(isOn)}
    </Text>
  );
}

describe('a run', () => {
  test('of a small app ends once nothing is left, and says so', async () => {
    const map = await explore(() => <Toggle />);
    expect(map).toMatchObject({ screens: ['Darkness', 'Lights on'], isComplete: true });
    expect(map.steps).toBeLessThan(1000);
  });

  test('says when its budget ran out first', async () => {
    const map = await explore(() => <Toggle />, { steps: 5 });
    expect([map.isComplete, map.summary]).toEqual([
      false,
      expect.stringContaining('with 5 steps. The budget ran out first.'),
    ]);
  });

  test('gives the same map again, though the app holds a random ID', async () => {
    const create = () => <Toggle useExtra={() => void useState(() => ({ [randomUUID()]: randomUUID() }))} />;
    const map = await explore(create);
    expect(map.isComplete).toBe(true);
    expect(await explore(create)).toEqual(map);
  });

  test('says where the app does not replay alike', async () => {
    let visits = 0;
    const useVisits = (isOn) => {
      useEffect(() => void (isOn && visits++), [isOn]);
      return isOn && visits > 0 ? 'again' : '';
    };
    await expect(explore(() => <Toggle useExtra={useVisits} />)).rejects.toThrow(
      /does not replay alike\. Two runs differ after these steps:\n\n {2}await screen\.press\([^]*│ Lights on\n[^]*The next time it showed:[^]*│ Lights on again/,
    );
  });

  test.for([
    [[<Toggle key="" />], 'pass a function'],
    [[String, { size: [80, 24] }], 'Did you mean "sizes"?'],
    [[String, { sizes: [80, 24] }], 'sizes must be a list such as [[80, 24]], not [80,24].'],
    [[String, { steps: 0 }], 'steps must be a whole number, 1 or more, not 0.'],
    [[String, { allow: ['dead-keys'] }], 'Did you mean "dead-key"?'],
    [[() => <Toggle />, { keys: ['retrun'] }], 'Unknown key "retrun".'],
  ])('refuses bad arguments: %#', async ([args, message]) => {
    await expect(explore(args[0], args[1])).rejects.toThrow(message);
  });
});
