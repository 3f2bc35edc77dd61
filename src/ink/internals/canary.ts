import * as ink from 'ink';
import { createElement, type ReactNode } from 'react';
import stripAnsi from 'strip-ansi';
import { createOutput, Input } from '../paint/streams.js';
import { outsideScope } from '../scope/scope.js';
import { InkAdapter, type Paint } from './adapter.js';
import { useCursor } from './differences.js';
import { flushReactWork } from './react-work.js';
import { unknownInk } from './versions.js';

interface Canary {
  /** Whether Ink's chalk writes full colour. It decides that once, at import, from the environment. */
  hasColor: boolean;
}

let canary: Canary | undefined;

/**
 * Renders one small app through the adapter, once in a process, and throws if any part of it is lost.
 * Many of Ink's private members exist only while an element uses them, so only a render shows that one was renamed.
 * The first call needs an open scope, in which React's work is ours to run.
 */
export function renderCanary(): Canary {
  return (canary ??= outsideScope(check));
}

function check(): Canary {
  const seen = observe();
  const { live = '', cursor } = seen.paint ?? {};
  const checks: Record<string, boolean> = {
    'a commit was not reported through "rootNode.onRender"': seen.commits > 0,
    'the rows of <Static> were not found in "rootNode.staticNode" and "fullStaticOutput"':
      stripAnsi(seen.scrolled) === 'scrolled\n',
    'the text was not found through "nodeName", "childNodes" and "nodeValue"':
      seen.text === 'colourtransform',
    'a paint did not reach "options.stdout"': stripAnsi(live).endsWith('colour\nTRANSFORM'),
    'the height was not found in "rootNode.yogaNode"': seen.height === 2,
    '<Transform> was not found in "internal_transform"': seen.canThrow.transform,
    'a border was not found in "style.borderStyle"': seen.canThrow.border,
    'the cursor of useCursor was not found in "cursorPosition"':
      !useCursor || JSON.stringify(cursor) === '{"x":2,"y":1,"visible":true}',
    'text from useStdout did not reach "writeToStdout"': seen.printed === 'printed',
    'an exit did not reach "unmount"': seen.exit === exitError,
  };
  const fault = Object.keys(checks).find((name) => !checks[name]);
  if (fault) throw unknownInk(fault);
  return { hasColor: live.includes('38;2;255;136;0') };
}

interface Seen {
  commits: number;
  scrolled: string;
  printed: string;
  canThrow: { transform: boolean; border: boolean };
  paint?: Paint | undefined;
  text?: string;
  height?: number;
  exit?: unknown;
}

const exitError = new Error('The canary has ended.');

function observe(): Seen {
  const seen: Seen = { commits: 0, scrolled: '', printed: '', canThrow: { transform: false, border: false } };
  const stdout = createOutput({ columns: 10, rows: 10 }, () => {});
  const adapter: InkAdapter = new InkAdapter({
    stdin: new Input() as unknown as NodeJS.ReadStream,
    stdout,
    stderr: stdout,
    screenReader: false,
    exitOnCtrlC: false,
    beforeLayout: undefined,
    onRoot() {},
    erase() {},
    onCommit() {
      seen.commits++;
      if (adapter.hasStaticRows) seen.scrolled += adapter.paint()?.scrolled ?? '';
    },
    onExit: (result) => (seen.exit = result),
    print: (text) => (seen.printed += text),
  });
  const show = (element: ReactNode): void => {
    adapter.render(element);
    flushReactWork();
  };

  let end = (): void => {};
  function Sample({ children }: { children?: ReactNode }): ReactNode {
    const [{ write }, { exit }] = [ink.useStdout(), ink.useApp()];
    useCursor?.().setCursorPosition({ x: 2, y: 1 });
    end = (): void => {
      write('printed');
      exit(exitError);
    };
    return children;
  }

  try {
    const row = (text: unknown): ReactNode => createElement(ink.Text, { key: 0 }, String(text));
    show(
      createElement(
        Sample,
        null,
        createElement(ink.Static, { items: ['scrolled'], children: row }),
        createElement(ink.Text, { color: '#ff8800' }, 'colour'),
        createElement(ink.Transform, { transform: (text) => text.toUpperCase() }, 'transform'),
      ),
    );
    seen.paint = adapter.paint();
    seen.height = adapter.height;
    seen.text = adapter
      .textBlocks()
      .flatMap(({ pieces }) => pieces.map(({ written }) => written))
      .join('');
    seen.canThrow.transform = adapter.paintCanThrow;
    show(createElement(Sample, null, createElement(ink.Box, { borderStyle: 'unknown' as 'single' })));
    seen.canThrow.border = adapter.paintCanThrow;
    end();
  } finally {
    adapter.unmount();
    flushReactWork();
    adapter.free();
  }
  return seen;
}
