import * as ink from 'ink';
import { Component, createElement, type ReactNode } from 'react';
import stripAnsi from 'strip-ansi';
import { createOutput, Input } from '../paint/streams.js';
import { outsideScope } from '../scope/scope.js';
import { InkAdapter } from './adapter.js';
import { useCursor } from './differences.js';
import { findWarningTables } from './react-faults.js';
import { flushReactWork } from './react-work.js';
import { unknownInk } from './versions.js';

interface Canary {
  /** Whether Ink's chalk writes full colour. It decides that once, at import, from the environment. */
  hasColor: boolean;
  /** Whether Ink's real renderer is out of reach, because this Ink was loaded in CI. */
  isInCi: boolean;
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

const exitError = new Error('The canary has ended.');

/** A class is handed functions of the reconciler's, which nothing else exposes. */
class Probe extends Component {
  declare updater: { enqueueSetState: unknown };

  override render(): ReactNode {
    findWarningTables(this.updater.enqueueSetState);
    return null;
  }
}

function check(): Canary {
  const seen = { commits: 0, scrolled: '', printed: '', hasExited: false };
  const stdout = createOutput({ columns: 10, rows: 10 }, () => {});
  const adapter: InkAdapter = new InkAdapter({
    stdin: new Input() as unknown as NodeJS.ReadStream,
    stdout,
    stderr: stdout,
    options: { isScreenReaderEnabled: false, exitOnCtrlC: false },
    isReal: false,
    frameInterval: 0,
    beforeLayout: undefined,
    onRoot() {},
    erase() {},
    flush() {},
    onCommit() {
      seen.commits++;
      if (adapter.hasStaticRows) seen.scrolled += adapter.paint(false)?.scrolled ?? '';
    },
    onExit: (result) => (seen.hasExited = result === exitError),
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
        createElement(Probe),
        createElement(ink.Static, { items: ['scrolled'], children: row }),
        createElement(ink.Text, { color: '#ff8800' }, 'colour'),
        createElement(ink.Transform, { transform: (text) => text.toUpperCase() }, 'transform'),
      ),
    );
    const { live = '' } = adapter.paint(false) ?? {};
    adapter.rehearsal.draw(adapter.height, useCursor && live, false);
    const { cursor } = adapter.rehearsal;
    const pieces = adapter.textBlocks().flatMap((block) => block.pieces);
    insist(seen.commits > 0, 'a commit was not reported through "rootNode.onRender"');
    insist(
      stripAnsi(seen.scrolled) === 'scrolled\n',
      'the rows of <Static> were not found in "rootNode.staticNode" and "fullStaticOutput"',
    );
    insist(
      pieces.map(({ written }) => written).join('') === 'colourtransform',
      'the text was not found through "nodeName", "childNodes" and "nodeValue"',
    );
    insist(stripAnsi(live).endsWith('colour\nTRANSFORM'), 'a paint did not reach "options.stdout"');
    insist(adapter.height === 2, 'the height was not found in "rootNode.yogaNode"');
    insist(adapter.paintCanThrow, '<Transform> was not found in "internal_transform"');

    show(createElement(Sample, null, createElement(ink.Box, { borderStyle: 'unknown' as 'single' })));
    insist(adapter.paintCanThrow, 'a border was not found in "style.borderStyle"');
    const isCursorPlaced = JSON.stringify(cursor) === '{"x":2,"y":1,"visible":true}';
    insist(!useCursor || isCursorPlaced, 'the cursor of useCursor was not found in "cursorPosition"');

    end();
    insist(seen.printed === 'printed', 'text from useStdout did not reach "writeToStdout"');
    insist(seen.hasExited, 'an exit did not reach "unmount"');
    return { hasColor: live.includes('38;2;255;136;0'), isInCi: adapter.isInCi };
  } finally {
    adapter.unmount();
    flushReactWork();
    adapter.free();
  }
}

function insist(holds: boolean, fault: string): void {
  if (!holds) throw unknownInk(fault);
}
