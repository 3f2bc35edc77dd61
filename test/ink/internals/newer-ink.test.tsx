import * as ink from 'ink';
import { renderScreen } from 'inkproof';
import { useEffect, useRef, useState } from 'react';
import { describe, expect, test } from 'vitest';

// Ink 6.8 has no types for these.
// oxlint-disable-next-line typescript/no-explicit-any
const { Box, Text, useAnimation, useApp, useBoxMetrics, useInput, usePaste, useWindowSize } = ink as any;

describe.runIf(usePaste)('from Ink 7', () => {
  test('usePaste gets a paste whole, and useInput none of it', async () => {
    function Editor() {
      const [log, setLog] = useState<string[]>([]);
      usePaste((text) => setLog((all) => [...all, `paste ${JSON.stringify(text)}`]));
      useInput((input) => setLog((all) => [...all, `key ${input}`]));
      return <Text>{log.join(', ')}</Text>;
    }
    const screen = await renderScreen(<Editor />);
    await screen.paste('a\nb');
    await screen.press('c');
    expect(screen.frame).toBe('paste "a\\rb", key c');
  });

  test('useAnimation runs on the clock', async () => {
    function Animated() {
      const { frame, time } = useAnimation({ interval: 100 });
      return <Text>{`${frame} ${time}`}</Text>;
    }
    const screen = await renderScreen(<Animated />);
    expect(screen.frame).toBe('0 0');
    await screen.advance(350);
    expect(screen.frame).toBe('3 300');
  });

  test('useWindowSize and useBoxMetrics follow a resize', async () => {
    function Sized() {
      const ref = useRef(null);
      const { columns, rows } = useWindowSize();
      const { width } = useBoxMetrics(ref);
      return (
        <Box ref={ref} width="50%">
          <Text>{`${columns}×${rows} ${width}`}</Text>
        </Box>
      );
    }
    const screen = await renderScreen(<Sized />);
    expect(screen.frame).toBe('80×24 40');
    await screen.resize(40, 10);
    expect(screen.frame).toBe('40×10 20');
  });

  test('waitUntilRenderFlush resolves within the step', async () => {
    function Flushing() {
      const { waitUntilRenderFlush } = useApp();
      const [text, setText] = useState('waiting');
      useEffect(() => void waitUntilRenderFlush().then(() => setText('flushed')), []);
      return <Text>{text}</Text>;
    }
    expect((await renderScreen(<Flushing />)).frame).toBe('flushed');
  });

  test('suspendTerminal hands the screen over, and takes it and the keys back', async ({ skip }) => {
    let app, finish;
    function Host() {
      app = useApp();
      const [keys, setKeys] = useState('');
      useInput((input) => setKeys(keys + input));
      return <Text>app {keys}</Text>;
    }
    const screen = await renderScreen(<Host />);
    if (!app.suspendTerminal) skip();
    await screen.run(() =>
      app.suspendTerminal(
        () => (process.stdout.write('editor\n'), new Promise((resolve) => (finish = resolve))),
      ),
    );
    expect(screen.frame).toBe('editor');
    await screen.run(() => finish());
    await screen.press('a');
    expect(screen.frame).toBe('editor\napp a');
  });
});
