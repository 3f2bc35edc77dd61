import { render, renderToString, Text } from 'ink';
import { createElement, type ReactNode } from 'react';

/*
 * Everything that inkproof knows of Ink's internals, for Ink 6.8, 7 and 8.
 *
 * Ink runs in debug mode, the one mode that paints the same in and out of CI. Left alone it would paint on every
 * commit and on unmount, so its instance is caught before the first render and told to paint only when asked.
 */

export interface InkHost {
  stdin: NodeJS.ReadStream;
  stdout: NodeJS.WriteStream;
  stderr: NodeJS.WriteStream;
  screenReader: boolean;
  exitOnCtrlC: boolean;
  /** Gets React's root before anything renders. */
  onRoot(root: { current: unknown }): void;
  beforeLayout: (() => void) | undefined;
  onCommit(): void;
  /** The app is about to unmount itself. */
  onExit(result: unknown): void;
  /** Text from `useStdout().write` or `useStderr().write`. */
  print(text: string): void;
  /** The app has handed the terminal to another program. */
  erase(): void;
}

export interface Paint {
  /** New `<Static>` rows, each with its newline. */
  scrolled: string;
  live: string;
  cursor: { x: number; y: number } | undefined;
}

/** One `<Text>` with all that is nested in it. */
export interface TextBlock {
  /** Stable for as long as the text is mounted. */
  key: object;
  pieces: { nodeValue: string }[];
  remeasure(): void;
}

export class InkAdapter {
  readonly #ink: Ink;
  readonly #paint: () => void;
  #written: string | undefined;

  constructor(host: InkHost) {
    const { stdin, stdout, stderr, exitOnCtrlC } = host;
    const options = {
      stdin,
      stdout,
      stderr,
      exitOnCtrlC,
      debug: true,
      interactive: true,
      patchConsole: false,
      isScreenReaderEnabled: host.screenReader,
    };
    const ink = (this.#ink = catchInstance(stdout, () => render(null, options)));
    const { calculateLayout, handleAppExit, rootNode } = ink;
    this.#paint = ink.onRender;

    host.onRoot(ink.container);
    ink.unsubscribeResize?.();
    // Debug mode turns off the pace that `useAnimation` keeps in a real terminal.
    if ('renderThrottleMs' in ink) ink.renderThrottleMs = Math.ceil(1000 / 30);
    ink.calculateLayout = rootNode.onComputeLayout = (): void => {
      if (ink.isUnmounting) return;
      host.beforeLayout?.();
      calculateLayout();
    };
    ink.onRender =
      rootNode.onRender =
      rootNode.onImmediateRender =
        (): void => {
          if (!ink.isUnmounting && !ink.isSuspended) host.onCommit();
        };
    ink.writeToStdout = ink.writeToStderr = (text): void => {
      if (!ink.isUnmounting && !ink.isSuspended) host.print(text);
    };
    ink.log.clear = (): void => {
      if (ink.isSuspended) host.erase();
    };
    ink.handleAppExit = (result): void => {
      if (ink.isUnmounting) return;
      host.onExit(result);
      this.#muted(() => handleAppExit(result));
    };
  }

  render(element: ReactNode): void {
    this.#ink.render(element);
  }

  /** Lays the app out for the size that stdout has now. */
  resized(): void {
    this.#ink.resized();
  }

  /** The live area's height in rows, known without painting. */
  get height(): number {
    return this.#ink.rootNode.yogaNode?.getComputedHeight() ?? 0;
  }

  /** `<Static>` drops its rows at the next commit, so they must be painted in this one. */
  get hasStaticRows(): boolean {
    return Boolean(this.#ink.rootNode.staticNode?.childNodes.length);
  }

  /** Whether painting runs code of the app's, a `<Transform>`, or looks up a border that may not exist. */
  get paintCanThrow(): boolean {
    return canThrow(this.#ink.rootNode);
  }

  /** `undefined` once Ink has unmounted, or while it is suspended. */
  paint(): Paint | undefined {
    this.#ink.fullStaticOutput = '';
    const written = this.#muted(this.#paint);
    const scrolled = this.#ink.fullStaticOutput;
    if (written === undefined) return undefined;
    // Ink 6.8 and 7 lay a tab out as one cell and then send it as it is, which would move the row's border.
    const [above, live] = [scrolled, written.slice(scrolled.length)].map((text) =>
      text.replaceAll('\t', ' '),
    ) as [string, string];
    return { scrolled: above, live, cursor: this.#ink.cursorPosition };
  }

  textBlocks(): TextBlock[] {
    const blocks: TextBlock[] = [];
    const visit = (node: InkNode, block?: TextBlock): void => {
      if (node.nodeName === '#text') return void block?.pieces.push(node);
      if (node.nodeName === 'ink-text')
        blocks.push((block = { key: node, pieces: [], remeasure: () => node.yogaNode?.markDirty() }));
      for (const child of node.childNodes) visit(child, block);
    };
    visit(this.#ink.rootNode);
    return blocks;
  }

  unmount(): void {
    this.#muted(() => this.#ink.unmount());
  }

  /** Call it once React has finished unmounting. Before version 8, Ink never frees its root's WebAssembly memory. */
  free(): void {
    this.#ink.rootNode.yogaNode?.free();
    this.#ink.rootNode.yogaNode = undefined;
  }

  /** Runs Ink with its own writes kept from the terminal, and gives the last of them. */
  #muted(work: () => void): string | undefined {
    const { options } = this.#ink;
    const { stdout } = options;
    const write = (text: string, done?: () => void): void => {
      this.#written = text;
      done?.();
    };
    this.#written = undefined;
    options.stdout = {
      columns: stdout.columns,
      rows: stdout.rows,
      isTTY: true,
      writableLength: 0,
      write,
      off() {},
    };
    try {
      work();
    } finally {
      // An exit from an effect finishes unmounting later, and Ink in CI then writes its last frame again.
      if (!this.#ink.isUnmounting) options.stdout = stdout;
    }
    return this.#written;
  }
}

/** Whether Ink's chalk writes full colour. It decides that once, at import, from the environment. */
export function paintsInColor(): boolean {
  return renderToString(createElement(Text, { color: '#ff8800' }, 'x')).includes('38;2;255;136;0');
}

interface InkNode {
  nodeName: string;
  nodeValue: string;
  childNodes: InkNode[];
  style: { textWrap?: string; borderStyle?: unknown };
  internal_transform?: unknown;
  yogaNode?: { getComputedHeight(): number; markDirty(): void; free(): void } | undefined;
}

interface Ink {
  options: { stdout: { columns: number; rows: number; [member: string]: unknown } };
  container: { current: unknown };
  rootNode: InkNode & {
    staticNode?: InkNode;
    onComputeLayout: () => void;
    onRender: () => void;
    onImmediateRender: () => void;
  };
  log: { clear: () => void };
  fullStaticOutput: string;
  cursorPosition: Paint['cursor'];
  isUnmounting: boolean;
  isSuspended?: boolean;
  renderThrottleMs?: number;
  unsubscribeResize?: () => void;
  render: (element: ReactNode) => void;
  unmount: () => void;
  resized: () => void;
  onRender: () => void;
  calculateLayout: () => void;
  handleAppExit: (result: unknown) => void;
  writeToStdout: (text: string) => void;
  writeToStderr: (text: string) => void;
}

const expectedShape: Record<string, string[]> = {
  function: [
    'render',
    'unmount',
    'resized',
    'onRender',
    'calculateLayout',
    'handleAppExit',
    'writeToStdout',
    'writeToStderr',
    'log.clear',
    'rootNode.onComputeLayout',
    'rootNode.onRender',
    'rootNode.onImmediateRender',
    'rootNode.yogaNode.markDirty',
  ],
  object: ['options.stdout', 'container.current', 'rootNode.childNodes'],
  string: ['fullStaticOutput'],
  boolean: ['isUnmounting'],
};

/** `render` files its new instance in a WeakMap under stdout, and then renders. Nothing else exposes the instance. */
function catchInstance(stdout: object, start: () => void): Ink {
  // oxlint-disable-next-line typescript/unbound-method
  const { set } = WeakMap.prototype;
  let ink: Ink | undefined;
  let renderElement: Ink['render'] | undefined;
  WeakMap.prototype.set = function (key: object, value: Ink): WeakMap<object, Ink> {
    if (key !== stdout) return set.call(this, key, value);
    [ink, renderElement] = [value, value.render];
    value.render = (): void => {};
    return this;
  };
  try {
    start();
  } finally {
    WeakMap.prototype.set = set;
  }
  if (ink && renderElement) ink.render = renderElement;
  return checkShape(ink);
}

export function checkShape(ink: unknown): Ink {
  for (const [type, paths] of Object.entries(expectedShape)) {
    for (const path of paths) {
      const member = path.split('.').reduce((owner, key) => Reflect.get(Object(owner), key), ink);
      if (typeof member === type) continue;
      throw new Error(
        `inkproof does not know this version of Ink: its instance has no ${type} "${path}". ` +
          "It supports Ink 6.8, 7 and 8, and needs Ink's real render().",
      );
    }
  }
  return ink as Ink;
}

const borderStyles = /^(single|double|round|bold|singleDouble|doubleSingle|classic|arrow)$/;

function canThrow(node: InkNode): boolean {
  if (node.nodeName === '#text') return false;
  // <Text> always sets `textWrap`, and <Transform> never does.
  if (node.internal_transform && node.style.textWrap === undefined) return true;
  const { borderStyle } = node.style;
  if (borderStyle && !(typeof borderStyle === 'string' && borderStyles.test(borderStyle))) return true;
  return node.childNodes.some(canThrow);
}
