import { Box, Static, Text, Transform, useApp, useInput, useStdout } from 'ink';
import { renderAtWidths, renderScreen, renderSnapshot } from 'inkproof';
import { forwardRef, memo, useState } from 'react';
import { describe, expect, test } from 'vitest';
import { inkIs, isFork } from '../stack.js';
import { misfitOf } from './messages.js';

const misfit = (element, options = {}) => misfitOf(renderSnapshot(element, options));
const rows = (...texts: string[]) => texts.map((text) => <Text key={text}>{text}</Text>);

function Menu() {
  return (
    <Box flexDirection="column" flexShrink={0}>
      {rows('one', 'two', 'three', 'four', 'Quit')}
    </Box>
  );
}

function FullScreen({ children, ...box }) {
  return (
    <Box height={useStdout().stdout.rows - 1} flexDirection="column" {...box}>
      {children}
    </Box>
  );
}

const clippedMenu = (
  <FullScreen overflow="hidden">
    <Menu />
  </FullScreen>
);

describe('text that a box cuts off', () => {
  test('is marked and quoted, with its component and a size that fits', () => {
    expect(misfit(clippedMenu, { columns: 20, rows: 4 })).toBe(
      [
        'The screen does not fit 20×4.',
        '',
        '  ┌─ 20×4 ───────────────',
        '  │ one',
        '  │ two',
        '  │ three',
        '  ┆ ^^^^',
        '  └──────────────────────',
        '',
        'Row 3: "four", in <FullScreen> › <Menu>, is cut off by its box.',
        'Row 3: "Quit", in <FullScreen> › <Menu>, is cut off by its box.',
        '',
        'The content needs 5 rows and has 3. If its boxes grow with the terminal, the text would fit 20×6.',
        '',
        "If the box cuts it off on purpose, as a scrolling list does, pass { allow: ['clipping'] }.",
      ].join('\n'),
    );
    expect(renderSnapshot(clippedMenu, { columns: 20, rows: 6 })).toFit();
  });

  test('at the side is quoted by whole characters', () => {
    const message = misfit(
      <Box overflowX="hidden">
        <Box flexShrink={0} width={12}>
          <Text>name: 日本語</Text>
        </Box>
      </Box>,
      { columns: 9 },
    );
    expect(message).toContain('Row 1: "本語" of "name: 日本語" is cut off by its box.');
    expect(message).toContain('needs 12 columns and has 9');
  });

  test('is waived by allow, which hides no other fault', () => {
    const options = { rows: 4, allow: ['clipping'] } as const;
    expect(renderSnapshot(clippedMenu, options)).toFit();
    const squeezed = <FullScreen overflow="hidden">{rows('a', 'b', 'c', 'd', 'e', 'f')}</FullScreen>;
    expect(misfit(squeezed, options)).toMatch(/"a", in <FullScreen>, is squeezed away[^]*would fit 80×7/);
  });

  test('is found above a list that has scrolled', () => {
    const scrolled = (
      <Box height={3} flexDirection="column" overflow="hidden">
        <Box marginTop={-2} flexShrink={0}>
          <Menu />
        </Box>
      </Box>
    );
    expect(misfit(scrolled)).toMatch(/"one", in <Menu>, is cut off.*\n.*"two", in <Menu>, is cut off.*\n\n/);
    expect(renderSnapshot(scrolled, { allow: ['clipping'] })).toFit();
  });

  test.runIf(isFork || inkIs('>=8'))("follows Ink's own scrolling", () => {
    const scrolling = isFork
      ? { overflowY: 'scroll', scrollTop: 2 }
      : { overflow: 'hidden', contentOffsetY: 2 };
    const result = renderSnapshot(
      <Box height={3} flexDirection="column" {...(scrolling as object)}>
        <Menu />
      </Box>,
    );
    expect(result.frame).toMatch(/^three/);
    expect(misfitOf(result).match(/"\w+"/g)).toEqual(['"one"', '"two"']);
  });
});

describe('text over text', () => {
  test('is found in rows that were squeezed together', () => {
    const message = misfit(
      <Box height={2} flexDirection="column">
        {rows('Delete everything', 'Keep', 'Back up first', 'Quit')}
      </Box>,
    );
    expect(message).toContain('Row 1: "Dele" of "Delete everything" is drawn over by "Keep".');
    expect(message).toContain(
      'The content needs 4 rows and has 2. It would fit 80×24 if its box were higher.',
    );
  });

  test('is found where the rows are alike, so that the frame looks whole', () => {
    const same = [1, 2, 3].map((key) => <Text key={key}>same</Text>);
    expect(misfit(<FullScreen>{same}</FullScreen>, { rows: 3 })).toContain(
      '"same", in <FullScreen>, is squeezed',
    );
  });

  test('is found where a negative margin pulls one over another', () => {
    expect(
      misfit(
        <Box flexDirection="column">
          <Text>Total: 120</Text>
          <Box marginTop={-1} marginLeft={7}>
            <Text>ok</Text>
          </Box>
        </Box>,
      ),
    ).toContain('  │ Total: ok0\n  ┆        ^^\n');
  });

  test('is found where Ink shrinks a label beside a long text, and the message says what to do', () => {
    const status = (
      <Box>
        <Text>Status: </Text>
        <Text>a long message that has to wrap somewhere around here</Text>
      </Box>
    );
    const result = renderSnapshot(status, { columns: 30 });
    // Each Ink rounds in its own way.
    if (result.frame.includes('Status:')) return expect(result).toFit();
    expect(misfitOf(result)).toMatch(
      /":" of "Status:" is drawn over[^]*would fit 61×24[^]*<Box flexShrink=\{0}>/,
    );
    expect(renderSnapshot(status, { columns: 61 })).toFit();
  });

  test('is found where a <Transform> makes a row longer than its place', () => {
    const numbered = (
      <Transform transform={(row) => `1. ${row}`}>
        <Text>first</Text>
      </Transform>
    );
    expect(renderSnapshot(numbered)).toFit();
    expect(
      misfit(
        <Box>
          {numbered}
          <Text>next</Text>
        </Box>,
      ),
    ).toContain('"rst" of "1. first" is drawn over by "next".');
  });

  test('is found inside a dialog that is placed absolutely', () => {
    const dialog = (
      <Box height={6}>
        <Box position="absolute" height={1} flexDirection="column">
          {rows('Are you sure?', 'Yes', 'No')}
        </Box>
      </Box>
    );
    expect(misfit(dialog)).toContain('of "Are you sure?" is drawn over');
  });
});

test('rows under the bottom of the live area are squeezed away, and allow does not waive that', () => {
  expect(
    misfit(
      <FullScreen>
        <Menu />
      </FullScreen>,
      { rows: 5, allow: ['clipping'] },
    ),
  ).toContain('Row 4: "Quit", in <FullScreen> › <Menu>, is squeezed away.');
});

test('text that runs into the border of its box is a fault', () => {
  expect(
    misfit(
      <Box borderStyle="single" height={6} width={10} flexDirection="column">
        <Menu />
      </Box>,
    ),
  ).toMatch(/└Quit────┘\n {2}┆ {2}\^{4}\n[^]*Row 6: "Quit", in <Menu>, runs into a border/);
});

test('a box that is too small in a terminal with room gets no advice to resize', () => {
  const cell = (
    <Box width={4} overflow="hidden">
      <Box flexShrink={0} width={8}>
        <Text>shipping</Text>
      </Box>
    </Box>
  );
  expect(misfit(cell)).toContain(
    'The terminal has room for this text, so a box is too small or out of place.',
  );
});

test('components are named through memo, forwardRef and displayName', () => {
  const Inner = memo(function Label() {
    return <Text>{'a\nb'}</Text>;
  });
  const Outer = forwardRef(() => (
    <Box height={1}>
      <Inner />
    </Box>
  ));
  Outer.displayName = 'Field';
  expect(misfit(<Outer />)).toContain('"b", in <Field> › <Label>, is squeezed away');
});

describe.each([
  ['a screen', {}],
  ["a screen with Ink's real renderer", { ink: {} }],
])('on %s', (_, options) => {
  const open = (element) => renderScreen(element, options);

  function Card({ lines }: { lines: number }) {
    return (
      <Box height={2} overflow="hidden" flexDirection="column">
        <Box flexShrink={0}>
          <Text>{['first', 'second', 'third'].slice(0, lines).join('\n')}</Text>
        </Box>
      </Box>
    );
  }

  function Growing() {
    const { exit } = useApp();
    const [lines, setLines] = useState(2);
    useInput((input) => {
      if (input === 'q') exit();
      else if (input === 'l') console.log('a log line');
      else setLines(Number(input));
    });
    return <Card lines={lines} />;
  }

  test('the check follows each step, and marks the cells under earlier output', async () => {
    const screen = await open(<Growing />);
    expect(screen).toFit();
    await screen.press('l', '3');
    expect(misfitOf(screen)).toContain('  │ a log line\n  │ first\n  │ second\n  ┆ ^^^^^\n');
    await screen.press('1');
    expect(screen).toFit();
  });

  test.each(['exit', 'close'])('the last frame is still checked after the %s', async (end) => {
    const screen = await open(<Growing />);
    await screen.press('3');
    await (end === 'exit' ? screen.press('q') : screen.close());
    expect(misfitOf(screen)).toContain('Row 2: "third", in <Growing> › <Card>, is cut off');
  });

  test('<Static> rows are checked, long after Ink has dropped them', async () => {
    const log = (items: number[]) => (
      <>
        <Static items={items}>{(lines, index) => <Card key={index} lines={lines} />}</Static>
        <Text>live</Text>
      </>
    );
    const screen = await open(log([1, 1]));
    expect(screen).toFit();
    await screen.rerender(log([1, 1, 3]));
    await screen.rerender(log([1, 1, 3, 1]));
    expect(misfitOf(screen)).toContain('Row 6: "third", in <Card>, is cut off');
  });

  test('<Static> rows that the app has cleared away are no longer held against it', async () => {
    const screen = await open(<Static items={[3]}>{(lines) => <Card key={lines} lines={lines} />}</Static>);
    expect(screen).not.toFit();
    await screen.run(() => process.stdout.write('\x1b[2J\x1b[3J\x1b[H'));
    expect(screen).toFit();
  });

  test('a <Static> row that padding pushes out of the paint is found', async () => {
    const screen = await open(
      <Box paddingTop={1}>
        <Static items={['one', 'two']}>{(item) => <Text key={item}>{item}</Text>}</Static>
      </Box>,
    );
    const isLost = !screen.frame.includes('two');
    if (inkIs('>=6')) expect(isLost).toBe(inkIs('<8'));
    expect(misfitOf(screen).includes('"two" is squeezed away')).toBe(isLost);
  });

  test('a resize is followed', async () => {
    const screen = await open(
      <Box height={1}>
        <Text>one two three</Text>
      </Box>,
    );
    expect(screen).toFit();
    await screen.resize(10);
    expect(misfitOf(screen)).toContain('"three" is squeezed away');
  });
});

test.runIf(inkIs('>=6.2'))('output for a screen reader has no layout to lose text in', () => {
  expect(renderSnapshot(clippedMenu, { rows: 4, screenReader: true }).frame).toContain('Quit');
  expect(misfit(clippedMenu, { rows: 4, screenReader: true })).not.toContain('cut off');
});

describe('renderAtWidths with heights', () => {
  test('renders each width at each height', () => {
    expect(renderAtWidths(clippedMenu, { widths: [10, 20], heights: [2, 3] })).toBe(
      '━━ 10×2 ━━\none\n\n━━ 10×3 ━━\none\ntwo\n\n━━ 20×2 ━━\none\n\n━━ 20×3 ━━\none\ntwo',
    );
  });

  test.each([
    [[], 'heights is empty'],
    [24, 'heights must be a list of numbers, not 24'],
    [[0], 'rows must be a whole number'],
  ])('refuses %j', (heights, message) => {
    expect(() => renderAtWidths(clippedMenu, { heights: heights as number[] })).toThrow(message);
  });
});
