import { Text, useInput } from 'ink';
import { renderScreen, renderSnapshot } from 'inkproof';
import { useState } from 'react';
import { expect, test } from 'vitest';
import { Job } from './job.js';

function spin(milliseconds: number, now = () => Date.now()) {
  const start = now();
  while (now() - start < milliseconds);
  return now() - start;
}

test.each([
  ['Date.now()', () => Date.now()],
  ['new Date()', () => new Date().getTime()],
  ['performance.now()', () => performance.now()],
  ['process.hrtime()', () => process.hrtime()[1] / 1e6],
  ['process.hrtime.bigint()', () => Number(process.hrtime.bigint()) / 1e6],
  ['process.uptime()', () => process.uptime() * 1000],
])('a loop that spins on %s ends on time', (_, now) => {
  const Slow = () => <Text>took {spin(5, now)}</Text>;
  expect(renderSnapshot(<Slow />).frame).toBe('took 5');
});

test('spins add up, and the timers that they pass fire', async () => {
  function Slow() {
    const [text, setText] = useState('');
    useInput(() => {
      setTimeout(() => setText(`fired at ${performance.now()}`), 10);
      spin(60_000);
    });
    return <Text>{text}</Text>;
  }
  const screen = await renderScreen(<Slow />);
  await screen.press('a', 'b');
  expect(screen.frame).toBe('fired at 120000');
});

test('advance does not turn the clock back after a spin', async () => {
  const screen = await renderScreen(<Job run={() => setTimeout(spin, 10, 50)} />);
  await screen.advance(20);
  await screen.rerender(<Job run={(show) => show(performance.now())} />);
  expect(screen.frame).toBe('60');
});

test('a spin through promises ends', async () => {
  const run = async (show) => {
    while (performance.now() < 5) await Promise.resolve();
    show(performance.now());
  };
  expect((await renderScreen(<Job run={run} />, { timeout: 60_000 })).frame).toBe('5');
});

test('reading the clock very often, step after step, does not move it', async () => {
  const run = (show) => show(new Set(Array.from({ length: 200_000 }, () => performance.now())).size);
  const screen = await renderScreen(<Job run={run} />);
  await screen.rerender(<Job run={(show) => run(show)} />);
  expect(screen.frame).toBe('1');
});

test('a loop that is too slow to move the clock fails, and names the clock', () => {
  const cell = new Int32Array(new SharedArrayBuffer(4));
  const Stuck = () => <Text>{spin(5, () => (Atomics.wait(cell, 0, 0, 2), Date.now()))}</Text>;
  expect(() => renderSnapshot(<Stuck />, { timeout: 50 })).toThrow(
    /reading its clock in a loop[^]*clock: 'real'/,
  );
});

test("React's own reads of the clock, in a long render, are no spin", () => {
  const Nothing = () => null;
  const Slow = () => <Text>took {spin(5)}</Text>;
  const Time = () => <Text>now {performance.now()}</Text>;
  const many = Array.from({ length: 5000 }, (_, key) => <Nothing key={key} />);
  expect(
    renderSnapshot(
      <>
        <Slow />
        {many}
        <Time />
      </>,
    ).frame,
  ).toBe('took 5\nnow 5');
});
