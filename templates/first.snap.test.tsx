// A sample. Copy it beside a component of yours, render that in place of Counter, and run `vitest -u`.
import { Text, useInput } from 'ink';
import React from 'react';
import { expect, test } from 'vitest';
import { renderScreen, renderSnapshot } from '%KIT%';

function Counter() {
  const [count, setCount] = React.useState(0);
  useInput((_input, key) => {
    if (key.upArrow) setCount((previous) => previous + 1);
  });
  return <Text>Count: {count}</Text>;
}

test('starts at zero', () => {
  const { frame } = renderSnapshot(<Counter />);
  expect(frame).toMatchInlineSnapshot(`"Count: 0"`);
});

test('counts each press of the up arrow', async () => {
  const screen = await renderScreen(<Counter />);
  await screen.press('up', 'up');
  expect(screen.frame).toMatchInlineSnapshot(`"Count: 2"`);
});
