import { Text, useInput } from 'ink';
import { renderScreen, renderSnapshot } from 'inkproof';
import { useEffect, useState } from 'react';
import { describe, expect, test, vi } from 'vitest';
import { Job } from './job.js';

/** Like lodash's, it keeps one timer, and sets it again if a call came meanwhile. */
function debounce(wait: number) {
  let [timer, lastCall, latest] = [undefined, 0, () => {}];
  const expire = () => {
    const left = lastCall + wait - Date.now();
    timer = left > 0 ? setTimeout(expire, left) : void latest();
  };
  return (work) => {
    [lastCall, latest] = [Date.now(), work];
    timer ??= setTimeout(expire, wait);
  };
}

function throttle(wait: number) {
  let isResting = false;
  return (work) => {
    if (isResting) return;
    isResting = true;
    setTimeout(() => (isResting = false), wait);
    work();
  };
}

function refreshing(wait: number) {
  let [timer, latest] = [undefined, () => {}];
  return (work) => {
    latest = work;
    timer = timer?.refresh() ?? setTimeout(() => latest(), wait);
  };
}

function Search({ limit }) {
  const [text, setText] = useState('none');
  useInput((input) => (input === 'q' ? process.exit(0) : limit(() => setText(`found ${input}`))));
  return <Text>{text}</Text>;
}

async function search(limit) {
  const screen = await renderScreen(<Search limit={limit} />);
  await screen.type('z');
  await screen.advance(300);
  return screen.frame;
}

describe.each(Object.entries({ debounce, throttle, refreshing }))('a module-level %s', (_, create) => {
  const shared = create(300);

  test.each([1, 2])('works in test %i, though each test leaves its timer waiting', async () => {
    const screen = await renderScreen(<Search limit={shared} />);
    await screen.type('a');
    await screen.advance(300);
    expect(screen.frame).toBe('found a');
    await screen.type('b');
    await screen.advance(100);
    await screen.type('c');
  });

  test('works after an app that called process.exit', async () => {
    const limit = create(300);
    const first = await renderScreen(<Search limit={limit} />);
    await first.type('aq');
    await first.close();
    expect(await search(limit)).toBe('found z');
  });

  test('works after renderSnapshot', async () => {
    const limit = create(300);
    renderSnapshot(<Job run={() => limit(() => {})} />);
    expect(await search(limit)).toBe('found z');
  });
});

test('a throttle works after a screen with the real clock', async () => {
  const limit = throttle(9000);
  await (await renderScreen(<Job run={() => limit(() => {})} />, { clock: 'real' })).close();
  expect(await search(limit)).toBe('found z');
});

test('what leftover timers print, throw or exit with reaches no screen, and long ones never run', async () => {
  const [short, long] = [vi.fn(), vi.fn()];
  const run = () => {
    setTimeout(() => (short(), console.log('late'), process.stdout.write('late')), 10);
    setTimeout(() => Promise.reject(new Error('late')), 20);
    setTimeout(() => process.exit(3), 30);
    setTimeout(() => (process.exitCode = 4), 40);
    setTimeout(long, 10_001);
    setInterval(long, 10);
  };
  const first = await renderScreen(<Job run={run} />);
  await first.close();
  expect(short).not.toHaveBeenCalled();
  const second = await renderScreen(<Text>next</Text>);
  expect([first.frame, second.frame, process.exitCode]).toEqual(['working', 'next', undefined]);
  expect([short.mock.calls.length, long.mock.calls.length]).toEqual([1, 0]);
});

describe.each([
  ['close()', (screen) => screen.close()],
  ['rerender(null)', (screen) => screen.rerender(null)],
])('advance after %s', (_, unmount) => {
  function Ticker({ onTick, cancels }) {
    useEffect(() => {
      const timer = setInterval(() => onTick(), 1000);
      return () => void (cancels && clearInterval(timer));
    }, [onTick, cancels]);
    return <Text>ticking</Text>;
  }

  test.each([
    [true, 0],
    [false, 3],
  ])('shows whether unmounting cancels a timer: %s', async (cancels, ticks) => {
    const onTick = vi.fn();
    const screen = await renderScreen(<Ticker onTick={onTick} cancels={cancels} />);
    await unmount(screen);
    await screen.advance(3000);
    expect(onTick).toHaveBeenCalledTimes(ticks);
  });

  test("rejects with a timer's error", async () => {
    const screen = await renderScreen(<Ticker onTick={() => JSON.parse('{')} cancels={false} />);
    await unmount(screen);
    await expect(screen.advance(1000)).rejects.toThrow(SyntaxError);
  });
});
