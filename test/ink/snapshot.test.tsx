import { Box, Static, Text, Transform, useApp, useStdout } from 'ink';
import { render } from 'ink-testing-library';
import { normalizeFrame, renderAtWidths, renderSnapshot } from 'inkproof';
import fc from 'fast-check';
import { lazy, Suspense, useEffect, useLayoutEffect, useState } from 'react';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { isFork } from './stack.js';

const Show = ({ value }) => <Text>{String(value())}</Text>;
const shown = (value, options?) => renderSnapshot(<Show value={value} />, options).frame;
const Effect = ({ run }) => {
  useEffect(run, [run]);
  return <Text>live</Text>;
};

describe('the frame', () => {
  test('is from after a chain of effects', () => {
    function Chain() {
      const [n, setN] = useState(0);
      useEffect(() => setN(Math.min(n + 1, 5)), [n]);
      return <Text>n={n}</Text>;
    }
    expect(renderSnapshot(<Chain />).frame).toBe('n=5');
  });

  test('shows a Suspense fallback', () => {
    const Late = lazy(() => new Promise<never>(() => {}));
    expect(
      renderSnapshot(
        <Suspense fallback={<Text>loading</Text>}>
          <Late />
        </Suspense>,
      ).frame,
    ).toBe('loading');
  });

  test('has <Static> rows once, and console output, above the live area', () => {
    const element = (
      <>
        <Static items={['a', 'b']}>{(item) => <Text key={item}>{item}</Text>}</Static>
        <Effect run={() => console.log('log %d', 1)} />
      </>
    );
    expect(renderSnapshot(element).frame).toBe('a\nb\nlog 1\nlive');
  });

  test('keeps leading blank rows and drops trailing ones', () => {
    expect(
      renderSnapshot(
        <Box paddingY={2}>
          <Text>x </Text>
        </Box>,
      ).frame,
    ).toBe('\n\nx');
  });

  test("equals ink-testing-library's for any layout", () => {
    const text = fc.record({
      text: fc.constantFrom(
        'a',
        'two words',
        '日本語',
        'a much longer line that has to wrap '.repeat(4),
        ' lead',
        '✔ ok',
      ),
      color: fc.constantFrom(undefined, 'red', '#123456'),
    });
    const { node } = fc.letrec((tie) => ({
      node: fc.oneof(
        { maxDepth: 3 },
        text,
        fc.record({
          children: fc.array(tie('node'), { minLength: 1, maxLength: 3 }),
          flexDirection: fc.constantFrom('row', 'column'),
          borderStyle: fc.constantFrom(undefined, 'round'),
          paddingX: fc.nat(2),
        }),
      ),
    }));
    const build = ({ text, children, ...props }, key?) =>
      text ? (
        <Text key={key} {...props}>
          {text}
        </Text>
      ) : (
        <Box key={key} {...props}>
          {children.map(build)}
        </Box>
      );
    fc.assert(
      fc.property(node, (tree) => {
        const oracle = render(build(tree as never));
        const expected = normalizeFrame(oracle.lastFrame());
        oracle.unmount();
        const result = renderSnapshot(build(tree as never), { columns: 100 });
        fc.pre(result.overflow.wrapped.length === 0);
        expect(result.frame).toBe(expected);
      }),
      { seed: 7, numRuns: 40 },
    );
  });

  test('can be taken at several widths', () => {
    expect(renderAtWidths(<Text>one two three</Text>, { widths: [8, 20] })).toBe(
      '━━ 8 columns ━━\none two\nthree\n\n━━ 20 columns ━━\none two three',
    );
  });
});

describe('the app sees', () => {
  test('a TTY of the given size, on the hook and on process', () => {
    const Size = () => {
      const { stdout } = useStdout();
      return <Text>{[stdout.columns, stdout.rows, stdout.isTTY, process.stdout.columns].join(' ')}</Text>;
    };
    expect(renderSnapshot(<Size />).frame).toBe('80 24 true 80');
    expect(renderSnapshot(<Size />, { columns: 50, rows: 5 }).frame).toBe('50 5 true 50');
  });

  test('a fixed date in UTC and en-US', () => {
    expect(shown(() => new Date())).toBe('Mon Jan 01 2024 00:00:00 GMT+0000 (Coordinated Universal Time)');
    expect(shown(() => [Date.now(), performance.now(), new Date(2024, 5, 1).getTime()])).toBe(
      '1704067200000,0,1717200000000',
    );
    expect(shown(() => `${new Date().toLocaleDateString()} ${(1234.5).toLocaleString()}`)).toBe(
      '1/1/2024 1,234.5',
    );
    expect(shown(() => new Date().toISOString(), { now: '2030-05-06T07:08' })).toBe(
      '2030-05-06T07:08:00.000Z',
    );
  });

  test('seeded random numbers, and real crypto', () => {
    expect(shown(() => Math.random())).toBe('0.6270739405881613');
    expect(shown(() => crypto.randomUUID())).not.toBe(shown(() => crypto.randomUUID()));
  });

  test("the test's own spies", () => {
    const random = vi.spyOn(Math, 'random').mockReturnValue(0.5);
    onTestFinished(() => random.mockRestore());
    expect(shown(() => Math.random())).toBe('0.5');
    expect(random).toHaveBeenCalledOnce();
  });
});

describe('afterwards', () => {
  test('effects are cleaned up, and what they print then is not in the frame', () => {
    const cleanUp = vi.fn(() => console.log('bye'));
    expect(renderSnapshot(<Effect run={() => cleanUp} />).frame).toBe('live');
    expect(cleanUp).toHaveBeenCalledOnce();
  });

  test.each(['virtual', 'real'])('a forgotten interval is gone, on the %s clock', (clock) => {
    const timers = () => process.getActiveResourcesInfo().filter((type) => type === 'Timeout').length;
    const before = timers();
    renderSnapshot(<Effect run={() => void setInterval(() => {}, 10)} />, { clock } as never);
    expect(timers()).toBe(before);
  });

  test('the globals and listeners are as they were', () => {
    const state = () => [
      setTimeout,
      Date,
      Math.random,
      console.log,
      process.stdout,
      Reflect.get(performance, 'now'),
      Reflect.get(process, 'exit'),
      Reflect.get(globalThis, 'IS_REACT_ACT_ENVIRONMENT'),
      ...process.listeners('unhandledRejection'),
      ...process.listeners('SIGINT'),
    ];
    const before = state();
    renderSnapshot(<Text>x</Text>);
    expect(state()).toEqual(before);
  });

  test('exit(error) on mount keeps the frame and reports the error', () => {
    const Outro = () => <Effect run={useApp().exit.bind(null, new Error('no space'))} />;
    expect(renderSnapshot(<Outro />)).toMatchObject({
      frame: 'live',
      exit: { exitCode: 1, error: new Error('no space') },
    });
  });
});

describe('it throws', () => {
  const error = new RangeError('the original');
  const fail = () => {
    throw error;
  };
  const Layout = () => (useLayoutEffect(fail), null);
  const LayoutCleanUp = () => (useLayoutEffect(() => fail), (<Text>x</Text>));

  test.each([
    ['a layout effect', <Layout key="" />],
    ["a layout effect's clean-up", <LayoutCleanUp key="" />],
    ["an effect's clean-up", <Effect key="" run={() => fail} />],
    [
      'a <Transform>',
      <Transform key="" transform={fail}>
        <Text>x</Text>
      </Transform>,
    ],
    [
      'a <Static> item',
      <Static key="" items={[1]}>
        {fail}
      </Static>,
    ],
  ])('the very error from %s', (_, element) => {
    let thrown;
    try {
      renderSnapshot(element);
    } catch (caught) {
      thrown = caught;
    }
    expect(thrown).toBe(error);
    expect(renderSnapshot(<Text>fine</Text>).frame).toBe('fine');
  });

  test("Ink's own error for bare text", () => {
    expect(() => renderSnapshot(<Box>bare</Box>)).toThrow('must be rendered inside <Text>');
  });

  test('for an empty frame, unless that is asked for', () => {
    expect(() => renderSnapshot(null)).toThrow('the screen is empty');
    expect(renderSnapshot(null, { allowEmpty: true }).frame).toBe('');
  });

  test('for an endless render loop', () => {
    const silence = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => silence.mockRestore());
    function Loop() {
      const [n, setN] = useState(0);
      useEffect(() => setN(n + 1));
      return <Text>{n}</Text>;
    }
    expect(() => renderSnapshot(<Loop />)).toThrow('endless render loop');
  });

  test.each([
    [{ colums: 40 }, 'renderSnapshot: unknown option "colums". Did you mean "columns"?'],
    [{ columns: 0 }, 'columns must be a whole number from 2 to 10,000, not 0.'],
    [{ now: 'soon' }, 'now is not a date: soon'],
    [{ clock: 'fake' }, 'clock must be "virtual" or "real"'],
  ])('for %j', (options, message) => {
    expect(() => renderSnapshot(<Text>x</Text>, options as never)).toThrow(message);
  });
});

describe('redaction', () => {
  const id = '9743a52f-806d-479f-82d3-cf36326f90bd';

  test('is off by default, and numbers IDs when on', () => {
    expect(shown(() => id)).toBe(id);
    expect(shown(() => `${id} at 2025-12-16T05:41:16.835Z, ${id}`, { redact: true })).toBe(
      '<UUID_1> at <TS>, <UUID_1>',
    );
  });

  test('sees a path that is split across pieces, and leaves its neighbour alone', () => {
    const [parent, name] = ['/srv/a-long-folder', 'app'];
    const element = (
      <Text>
        in {parent}/{name},{' '}
        <Text bold>
          {parent}/{name}
        </Text>
        -backup,{' '}
        <Text color="red">
          {parent}/{name}
        </Text>
        /x
      </Text>
    );
    expect(renderSnapshot(element, { paths: { DIR: '/srv/a-long-folder/app' } }).styled.split('\n')).toEqual([
      '┃ in <DIR>, /srv/a-long-folder/app-backup, <DIR>/x',
      '┆           ^^^^^^^^^^^^^^^^^^^^^^ bold',
      '┆                                          ^^^^^ red',
    ]);
  });

  test('covers console output and coloured text', () => {
    const element = <Effect run={() => console.log('\x1b[32m/srv/app/a\x1b[39m')} />;
    expect(renderSnapshot(element, { paths: { DIR: '/srv/app' } }).frame).toBe('<DIR>/a\nlive');
  });
});

// The fork cuts every row off at the terminal's edge.
test.skipIf(isFork)('toFit marks a row that is too wide', () => {
  const result = renderSnapshot(
    <Box width={14} flexShrink={0}>
      <Text>twelve chars</Text>
    </Box>,
    { columns: 10 },
  );
  expect(() => expect(result).toFit()).toThrow(
    [
      'The screen does not fit 10×24.',
      '',
      '  ┌─ 10×24 ────',
      '> │ twelve cha',
      '  │ rs',
      '  └────────────',
      '',
      '> Row 1 is wider than 10 columns.',
    ].join('\n'),
  );
  expect(() => expect(result.frame).not.toFit()).toThrow('needs a screen');
});
