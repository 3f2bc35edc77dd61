import { Box, Text, useApp, useInput, useStdout } from 'ink';
import { Component, useEffect, useState } from 'react';
import { describe, expect, test, vi } from 'vitest';
import { findingsOf, found } from './found.js';

/** Enter leads from a menu to the page. The page gets the function that leads back. */
function Menu({ page: Page }) {
  const [isOpen, setOpen] = useState(false);
  const { exit } = useApp();
  useInput((input, key) => (input === 'q' ? exit() : key.return && setOpen(true)), { isActive: !isOpen });
  return isOpen ? <Page back={() => setOpen(false)} /> : <Text>Main menu</Text>;
}
const onPage = (page, options = {}) => findingsOf(() => <Menu page={page} />, { steps: 4000, ...options });

/** A page with this content, which Escape leaves. */
const showing = (content, onKey = (_input, _key) => {}) =>
  function Page({ back }) {
    useInput((input, key) => (key.escape ? back() : onKey(input, key)));
    return typeof content === 'string' ? <Text>{content}</Text> : content;
  };

function useAfter(delay, callback) {
  useEffect(() => {
    const timer = setTimeout(() => callback(), delay);
    return () => clearTimeout(timer);
  }, []);
}

function Spinner({ onTick = String }) {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((count) => count + 1), 100);
    return () => clearInterval(timer);
  }, []);
  useEffect(() => void onTick(ticks));
  return <Text>{'|/-'[ticks % 3]} Waiting</Text>;
}

describe('a dead end', () => {
  test('is a screen that ignores every key', async () => {
    const Stuck = () => (useInput(() => {}), (<Text>Stuck</Text>));
    expect(await onPage(Stuck)).toEqual(['dead-end enter']);
    expect(await onPage(Stuck, { allow: ['dead-end'] })).toEqual([]);
  });

  test('is a spinner that never ends', async () => {
    expect(await onPage(() => <Spinner />)).toEqual(['dead-end enter']);
  });

  test('is two screens that lead only to each other, and is reported once', async () => {
    function Pair() {
      const [isFirst, setFirst] = useState(true);
      useInput((_, key) => key.return && setFirst(!isFirst));
      return <Text>{isFirst ? 'Here' : 'There'}</Text>;
    }
    expect(await onPage(Pair)).toEqual(['dead-end enter']);
  });

  test.for([
    ['a last screen on which the process ends by itself', () => <Text>Goodbye</Text>],
    [
      'a spinner that ends after minutes',
      ({ back }) => <Spinner onTick={(ticks) => ticks === 1500 && back()} />,
    ],
    [
      'a field that waits for a text which the explorer does not have',
      function Password({ back }) {
        const [text, setText] = useState('');
        useInput((input, key) => (key.return ? text === 'open sesame' && back() : setText(text + input)));
        return <Text>Password {'*'.repeat(Math.min(text.length, 20))} · Enter to unlock</Text>;
      },
    ],
    [
      'a screen that a second press leaves, counted in a closure',
      function Twice({ back }) {
        const [count] = useState(() => vi.fn());
        useInput((_, key) => key.escape && (count(), count.mock.calls.length === 3) && back());
        return <Text>Insist</Text>;
      },
    ],
  ] as const)('is not %s', async ([, page]) => {
    expect(await onPage(page)).toEqual([]);
  });

  test('is not claimed before the screen has been tried in full', async () => {
    const Stuck = () => (useInput(() => {}), (<Text>Stuck</Text>));
    expect(await onPage(Stuck, { steps: 60 })).toEqual([]);
  });
});

describe('a dead key', () => {
  test.for([
    ['[s] save · Esc back', 's'],
    ['Press r to retry', 'r'],
    ['Ctrl+S save', 'ctrl+s'],
    ['↑/↓ move  Esc back', 'up'],
  ])('is found in %j', async ([hint, key]) => {
    expect(await onPage(showing(hint))).toEqual([`dead-key enter ${key}`]);
  });

  test.for([
    'Enter your name',
    'Delete project',
    '[x] Linting',
    'Press a key',
    'Up to date',
    'A file changed, I think',
    '3 file(s) [1] note',
  ])('is not found in %j', async (text) => expect(await onPage(showing(text))).toEqual([]));

  test('is not one that works only once every box is ticked', async () => {
    function Boxes({ back }) {
      const [ticks, setTicks] = useState([false, false, false, false]);
      const [at, setAt] = useState(0);
      useInput((input, key) => {
        if (key.downArrow) setAt((at + 1) % 4);
        if (input === ' ') setTicks(ticks.with(at, !ticks[at]));
        if (key.escape || (key.return && ticks.every(Boolean))) back();
      });
      return <Text>{ticks.map((tick) => (tick ? '◉' : '◯'))} Space tick · Enter go on · Esc back</Text>;
    }
    expect(await onPage(Boxes)).toEqual([]);
  });

  test('is not one that reloads and gets the same result, or only writes to the terminal', async () => {
    function Reload({ back }) {
      const [isLoading, setLoading] = useState(false);
      const { stdout } = useStdout();
      useInput((input, key) => {
        if (key.escape) back();
        if (input === 'b') stdout.write('\x07');
        if (input === 'r') void Promise.resolve(setLoading(true)).then(() => setLoading(false));
      });
      return <Text>{isLoading ? 'Loading' : '[r] reload · [b] ring'}</Text>;
    }
    expect(await onPage(Reload)).toEqual([]);
  });
});

describe('a blank screen', () => {
  test('is no finding while something is on its way', async () => {
    function Late({ back }) {
      const [isShown, setShown] = useState(false);
      useAfter(200, () => setShown(true));
      useInput((_, key) => key.escape && back());
      return isShown ? <Text>Here at last</Text> : null;
    }
    expect(await onPage(Late)).toEqual([]);
  });

  test('is one finding, though it is a dead end too', async () => {
    expect(await onPage(() => (useInput(() => {}), null))).toEqual(['blank enter']);
  });
});

test.for([`Cost: ${Number.NaN}%`, `Owner: ${String({} as unknown)}`, `v${undefined}`])(
  '%j is junk',
  async (text) => {
    expect(await onPage(showing(text))).toEqual(['junk-text enter']);
  },
);

test('junk is found in what the app logs, and on the screen that it leaves at its exit', async () => {
  expect(await onPage(showing('Log', (input) => input === 'l' && console.log(undefined)))).toEqual([
    'junk-text enter l',
  ]);
  function Last() {
    const { exit } = useApp();
    useEffect(() => exit(), []);
    return <Text>Saved as undefined</Text>;
  }
  expect(await onPage(Last)).toEqual(['junk-text enter']);
});

test('text that its box cuts off is an overflow, unless clipping is allowed', async () => {
  const page = showing(
    <Box height={1} overflow="hidden" flexDirection="column">
      <Box flexShrink={0}>
        <Text>{'shown\nhidden'}</Text>
      </Box>
    </Box>,
  );
  expect(await onPage(page)).toEqual(['overflow enter']);
  expect(await onPage(page, { allow: ['clipping'] })).toEqual([]);
});

test('a crash is reported once for each place in the code', async () => {
  const page = showing('Page', (input) => {
    if (input === 'a' || input === 'b') throw new Error(`No ${input} here`);
    if (input === 'c') throw new Error('No c here');
  });
  expect(await onPage(page, { allow: [] })).toEqual(['crash enter a', 'crash enter c']);
  expect(await onPage(page, { allow: ['crash'] })).toEqual([]);
});

test('a crash as the app starts has no steps', async () => {
  const Broken = () => [][0].name;
  expect(await findingsOf(() => <Broken />)).toEqual(['crash']);
});

test("an error that the app's boundary catches is a crash, unless it is allowed", async () => {
  class Catcher extends Component<{ children }> {
    state = { hasFailed: false };
    static getDerivedStateFromError = () => ({ hasFailed: true });
    render = () => (this.state.hasFailed ? <Text>Sorry</Text> : this.props.children);
  }
  const Broken = () => [][0].name;
  const page = showing(
    <Catcher>
      <Broken />
    </Catcher>,
  );
  expect(await onPage(page)).toEqual(['crash enter']);
  expect(await onPage(page, { allow: ['caught-error'] })).toEqual([]);
});

test("React's warning is one finding, and is not printed at each mount", async () => {
  const print = vi.spyOn(console, 'error');
  const page = showing(
    <Box>
      {['a', 'a'].map((name) => (
        <Text key={name}>Twin</Text>
      ))}
    </Box>,
  );
  expect(await onPage(page)).toEqual(['react-warning enter']);
  expect(print).not.toHaveBeenCalled();
  print.mockRestore();
});

test('a mode that is left on after Ctrl+C is a finding', async () => {
  function Mouse({ back }) {
    const { stdout } = useStdout();
    useEffect(() => void stdout.write('\x1b[?1000h'), []);
    useInput((_, key) => key.escape && (stdout.write('\x1b[?1000l'), back()));
    return <Text>Click away</Text>;
  }
  expect(await onPage(Mouse)).toEqual(['dirty-terminal enter ctrl+c']);
});

test("the user's invariant is checked in each state, and may be asynchronous", async () => {
  const invariant = async (screen) => expect(screen.frame).not.toContain('sk-');
  const { findings } = await found(() => <Menu page={showing('Key: sk-123')} />, { invariant });
  expect(findings).toMatchObject([
    {
      kind: 'invariant',
      frame: 'Key: sk-123',
      steps: [['press', 'enter']],
      message: expect.stringContaining("not to contain 'sk-'"),
    },
  ]);
});
