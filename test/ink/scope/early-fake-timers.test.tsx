import { Text } from 'ink';
import { useEffect, useState } from 'react';
import { expect, test, vi } from 'vitest';

vi.useFakeTimers();
const { renderScreen } = await import('inkproof');

test('fake timers that were on before the import stall nothing', async () => {
  function Late() {
    const [text, setText] = useState('waiting');
    useEffect(() => void setTimeout(() => setText(new Date().toISOString()), 1000), []);
    return <Text>{text}</Text>;
  }
  const screen = await renderScreen(<Late />);
  await screen.waitFor('2024');
  expect(screen.frame).toBe('2024-01-01T00:00:01.000Z');
});
