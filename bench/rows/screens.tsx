import { Spinner } from '@inkjs/ui';
import { Box, renderToString, Static, Text, useInput } from 'ink';
import { cleanup, render } from 'ink-testing-library';
import { renderScreen, renderSnapshot } from 'inkproof';
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { act, type ReactElement, type ReactNode, useEffect, useState } from 'react';
import stripAnsi from 'strip-ansi';
import type { Contenders, Row } from '../row.js';

// Without a size, Ink 8 starts `tput` for each frame of ink-testing-library's.
Object.assign(process.env, { COLUMNS: '100', LINES: '24' });

const IN_ACT = 'ink-testing-library in `act`';
const size = { columns: 100 };

/** A bordered picker that learns its title in an effect, as most screens learn something. */
function Picker({ items }: { items: number }): ReactNode {
  const [title, setTitle] = useState('Loading');
  const [at, setAt] = useState(0);
  useEffect(() => setTitle('Pick a package'), []);
  useInput((_, key) => setAt(key.downArrow ? at + 1 : at));
  return (
    <Box borderStyle="round" flexDirection="column" paddingX={1}>
      <Text bold>{title}</Text>
      {Array.from({ length: items }, (_, index) => (
        <Box key={index} gap={1}>
          <Text color="cyan">{index === at % items ? '❯' : ' '}</Text>
          <Text>package-{index}</Text>
          <Text dimColor>what package {index} is for</Text>
        </Box>
      ))}
      <Text dimColor>↑↓ move · Enter pick</Text>
      <Text>{at} keys</Text>
    </Box>
  );
}

function Log({ lines }: { lines: number }): ReactNode {
  const [done, setDone] = useState<number[]>([]);
  useEffect(
    () => void (done.length < lines && setTimeout(() => setDone([...done, done.length]), 10)),
    [done, lines],
  );
  return (
    <>
      <Static items={done}>{(line) => <Text key={line}>step {line} done</Text>}</Static>
      <Text>{done.length === lines ? 'finished' : 'working'}</Text>
    </>
  );
}

function peer(element: ReactElement, drive: (app: ReturnType<typeof render>) => void = () => {}): string {
  Reflect.set(globalThis, 'IS_REACT_ACT_ENVIRONMENT', true);
  let app!: ReturnType<typeof render>;
  act(() => void (app = render(element)));
  drive(app);
  const frame = stripAnsi(app.lastFrame() ?? '');
  act(() => app.unmount());
  Reflect.set(globalThis, 'IS_REACT_ACT_ENVIRONMENT', false);
  return frame;
}

function frameRow(name: string, items: number, target: number): Row {
  const element = <Picker items={items} />;
  return {
    name,
    peer: IN_ACT,
    floor: '`renderToString`',
    target,
    prepare(): Contenders {
      const floor = (): string => renderToString(element, size);
      assert.equal(renderSnapshot(element, size).frame, peer(element));
      return { ours: () => renderSnapshot(element, size).frame, peer: () => peer(element), floor };
    },
  };
}

function flowRow(keys: number, { readsEach = false, sleeps = false } = {}): Row {
  const element = <Picker items={12} />;
  async function ours(): Promise<void> {
    const screen = await renderScreen(element, size);
    for (let key = 1; key <= keys; key++) {
      await screen.press('down');
      if (readsEach || key === keys) assert(screen.frame.includes(`${key} keys`));
    }
    await screen.close();
  }
  function inAct(): void {
    peer(element, (app) => {
      for (let key = 1; key <= keys; key++) {
        act(() => app.stdin.write('\x1b[B'));
        if (readsEach || key === keys) assert(stripAnsi(app.lastFrame() ?? '').includes(`${key} keys`));
      }
    });
  }
  async function sleeping(): Promise<void> {
    const app = render(element);
    for (let key = 1; key <= keys; key++) await sleep(50, app.stdin.write('\x1b[B'));
    cleanup();
  }
  return {
    name: `${keys.toLocaleString('en-US')}-key flow${readsEach ? ', frame read after every key' : ''}`,
    peer: sleeps ? 'ink-testing-library, 50 ms a key' : IN_ACT,
    target: sleeps ? 10 : 2,
    prepare: () => ({ ours, peer: sleeps ? sleeping : inAct }),
  };
}

function timeRow(name: string, element: ReactElement, milliseconds: number, text: string): Row {
  async function ours(): Promise<void> {
    const screen = await renderScreen(element);
    await screen.advance(milliseconds);
    assert(screen.frame.includes(text));
    await screen.close();
  }
  return { name, prepare: () => ({ ours }) };
}

export const rows: Row[] = [
  frameRow('One settled frame, 17 rows', 12, 2),
  frameRow('One settled frame, 100 rows', 95, 2),
  frameRow('One settled frame, 1,000 rows', 995, 2),
  {
    name: 'One styled frame, 17 rows',
    prepare: () => ({ ours: () => renderSnapshot(<Picker items={12} />, size).styled }),
  },
  flowRow(20),
  flowRow(20, { sleeps: true }),
  flowRow(20, { readsEach: true }),
  flowRow(1000),
  timeRow('1,000 `<Static>` lines, one a render', <Log lines={1000} />, 10_000, 'finished'),
  timeRow('10,000 `<Static>` lines, one a render', <Log lines={10_000} />, 100_000, 'finished'),
  timeRow('6 minutes of virtual time under a spinner', <Spinner label="working" />, 360_000, 'working'),
  timeRow('An hour of virtual time under a spinner', <Spinner label="working" />, 3_600_000, 'working'),
];
