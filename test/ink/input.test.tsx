import { ConfirmInput, MultiSelect, Select, TextInput } from '@inkjs/ui';
import { Box, Text, useFocus, useInput, useStdin } from 'ink';
import SelectInput from 'ink-select-input';
import Spinner from 'ink-spinner';
import PlainInput from 'ink-text-input';
import { renderScreen } from 'inkproof';
import { useEffect, useState } from 'react';
import { describe, expect, test } from 'vitest';
import { inkIs } from './stack.js';

function Keys() {
  const [keys, setKeys] = useState<string[]>([]);
  useInput((input, key) =>
    setKeys((all) => [
      ...all,
      [...Object.keys(key).filter((name) => key[name] === true), input.trim()].filter(Boolean).join('+'),
    ]),
  );
  return <Text>{keys.join(' ') || 'none'}</Text>;
}

function Bytes() {
  const { stdin, setRawMode } = useStdin();
  const [chunks, setChunks] = useState<string[]>([]);
  useEffect(() => {
    setRawMode(true);
    stdin.on('data', (chunk) => setChunks((all) => [...all, String(chunk)]));
  }, [stdin, setRawMode]);
  return <Text>{JSON.stringify(chunks)}</Text>;
}

test.runIf(inkIs('>=6.6'))('Ink reads Home and End', async () => {
  const screen = await renderScreen(<Keys />);
  await screen.press('home', 'end');
  expect(screen.frame).toBe('home end');
});

test('Ink reads each key as the one that was pressed', async () => {
  const screen = await renderScreen(<Keys />, { columns: 200 });
  await screen.press(
    'up',
    'left',
    'enter',
    'tab',
    'shift+tab',
    'pageup',
    'ctrl+a',
    'shift+b',
    'alt+x',
    'ctrl+right',
    '+',
    'é',
  );
  expect(screen.frame).toBe(
    'upArrow leftArrow return tab shift+tab pageUp ctrl+a shift+B meta+x rightArrow+ctrl + é',
  );
});

test('typing sends one key for each character, and an app can read the bytes itself', async () => {
  const screen = await renderScreen(<Bytes />);
  await screen.type('a👩‍💻\n');
  await screen.press('f5');
  expect(screen.frame).toBe('["a","👩‍💻","\\r","\\u001b[15~"]');
});

test('a key sent as a new screen appears reaches that screen', async () => {
  function First({ next }) {
    useInput(next);
    return <Text>first</Text>;
  }
  function Flow() {
    const [step, setStep] = useState(0);
    return step === 0 ? <First next={() => setStep(1)} /> : <Keys />;
  }
  const screen = await renderScreen(<Flow />);
  await screen.press('enter', 'x');
  expect(screen.frame).toBe('x');
});

test('steps that are not awaited keep their order, and a wait does not hold them back', async () => {
  const screen = await renderScreen(<Keys />);
  await Promise.all([screen.waitFor('a b c'), screen.press('a', 'b'), screen.press('c')]);
  expect(screen.frame).toBe('a b c');
});

test('Escape does not move the clock', async () => {
  function Now() {
    const [at, setAt] = useState(-1);
    useInput(() => setAt(performance.now()));
    return <Text>{at}</Text>;
  }
  const screen = await renderScreen(<Now />);
  await screen.press('escape');
  expect(screen.frame).toBe('0');
});

test('Tab moves the focus', async () => {
  const Field = ({ name }) => <Text>{useFocus().isFocused ? `[${name}]` : name}</Text>;
  const screen = await renderScreen(
    <Box>
      <Field name="a" />
      <Field name="b" />
    </Box>,
  );
  await screen.press('tab', 'tab');
  expect(screen.frame).toBe('a[b]');
});

describe('a key that nothing reads yet', () => {
  function Splash() {
    const [ready, setReady] = useState(false);
    useEffect(() => void setTimeout(setReady, 500, true), []);
    return ready ? <Keys /> : <Text>starting</Text>;
  }

  test('waits for the reader, as in a terminal', async () => {
    const screen = await renderScreen(<Splash />);
    await screen.press('a', 'b');
    await screen.advance(500);
    expect(screen.frame).toBe('a b');
  });

  test('fails the test if it is never read', async () => {
    const screen = await renderScreen(<Splash />);
    await screen.press('down');
    await expect(screen.close()).rejects.toThrow(
      'Nothing was listening for input, so the app never read these keys: down',
    );
  });
});

describe('Ctrl+C', () => {
  test('makes Ink exit', async () => {
    const screen = await renderScreen(<Keys />);
    await screen.press('ctrl+c');
    expect(await screen.waitForExit()).toEqual({ exitCode: 0, signal: null, error: undefined });
  });

  test("reaches the app's handler without exitOnCtrlC, whose process.exit ends only the app", async () => {
    const Quit = () => (useInput(() => process.exit(130)), (<Text>asking</Text>));
    const screen = await renderScreen(<Quit />, { exitOnCtrlC: false });
    await screen.press('ctrl+c');
    expect(await screen.waitForExit()).toMatchObject({ exitCode: 130 });
    expect(screen.frame).toBe('asking');
  });

  test('is a signal when stdin is not raw', async () => {
    const screen = await renderScreen(<Text>busy</Text>);
    await screen.press('ctrl+c');
    expect(await screen.waitForExit()).toEqual({ exitCode: null, signal: 'SIGINT', error: undefined });
  });
});

describe('a clear error', () => {
  test('for an unknown key, before any is sent', async () => {
    const screen = await renderScreen(<Keys />);
    await expect(screen.press('a', 'retrun')).rejects.toThrow('Unknown key "retrun".');
    await expect(screen.press('ArrowDown')).rejects.toThrow('Did you mean "down"?');
    expect(screen.frame).toBe('none');
  });
});

describe('a flow through', () => {
  const options = ['fig', 'pear', 'plum'].map((value) => ({ label: value, value }));

  test('@inkjs/ui', async () => {
    function Form() {
      const [answers, setAnswers] = useState<unknown[]>([]);
      const add = (answer) => setAnswers([...answers, answer]);
      return [
        <Select key="a" options={options} onChange={add} />,
        <TextInput key="b" onSubmit={add} />,
        <MultiSelect key="c" options={options} onSubmit={add} />,
        <ConfirmInput key="d" onConfirm={() => add(true)} onCancel={() => add(false)} />,
        <Text key="e">{JSON.stringify(answers)}</Text>,
      ][answers.length];
    }
    const screen = await renderScreen(<Form />);
    await screen.press('down', 'down', 'enter');
    await screen.type('demox');
    await screen.press('backspace', 'enter', 'space', 'down', 'space', 'enter', 'n');
    expect(screen.frame).toBe('["plum","demo",["fig","pear"],false]');
  });

  test('ink-select-input, ink-text-input and ink-spinner', async () => {
    function Form() {
      const [fruit, setFruit] = useState('');
      const [name, setName] = useState('');
      const [isSaving, setSaving] = useState(false);
      if (!fruit) return <SelectInput items={options} onSelect={({ value }) => setFruit(value)} />;
      if (!isSaving) return <PlainInput value={name} onChange={setName} onSubmit={() => setSaving(true)} />;
      return (
        <Text>
          <Spinner /> {fruit} {name}
        </Text>
      );
    }
    const screen = await renderScreen(<Form />, { storyboard: true });
    await screen.press('down');
    await screen.press('enter');
    await screen.type('ac');
    await screen.press('left', 'b', 'enter');
    await screen.advance(160);
    expect(screen.storyboard).toMatchSnapshot();
    expect(screen.frame).toBe('⠹ pear abc');
  });
});
