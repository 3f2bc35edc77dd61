import { render } from 'ink';
import type { ReactNode } from 'react';
import { type CursorRequest, Differences } from './differences.js';
import { catchInstance, type InkInstance, type InkNode, someNode } from './instance.js';
import { type Placed, readLayout } from './layout.js';
import type { Root } from './react-work.js';

/*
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
  onRoot(root: Root): void;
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
  /** An error, if the app has placed the cursor and this Ink does not say where. */
  cursor: CursorRequest | Error | undefined;
}

/** One string in a `<Text>`. */
export interface TextPiece {
  /** What React last wrote. */
  written: string;
  /** What Ink lays out and paints in its place. */
  shown: string;
}

/** One `<Text>` with all that is nested in it. */
export interface TextBlock {
  /** Stable for as long as the text is mounted. */
  key: object;
  pieces: TextPiece[];
  remeasure(): void;
}

export class InkAdapter {
  readonly #ink: InkInstance;
  readonly #differences: Differences;
  readonly #paint: InkInstance['onRender'];
  readonly #unmount: InkInstance['unmount'];
  #isUnmounting = false;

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
    const { calculateLayout, rootNode } = ink;
    [this.#paint, this.#unmount] = [ink.onRender, ink.unmount];
    const isShowing = (): boolean => !this.#isUnmounting && !this.#differences.isSuspended;
    const committed = (): void => void (isShowing() && host.onCommit());

    // We tell Ink of a resize ourselves, since Ink in CI doesn't listen.
    stdout.off('resize', ink.resized);
    ink.calculateLayout = rootNode.onComputeLayout = (): void => {
      if (this.#isUnmounting) return;
      host.beforeLayout?.();
      calculateLayout();
    };
    ink.onRender = rootNode.onRender = rootNode.onImmediateRender = committed;
    ink.writeToStdout = ink.writeToStderr = (text): void => void (isShowing() && host.print(text));
    ink.log.clear = (): void => void (this.#differences.isSuspended && host.erase());
    ink.unmount = (result): void => {
      if (this.#isUnmounting) return;
      host.onExit(result);
      this.unmount();
    };
    try {
      this.#differences = new Differences(ink, host.screenReader, committed);
      host.onRoot(ink.container);
    } catch (error) {
      // Left mounted, Ink would write a last frame when the process ends.
      this.unmount();
      throw error;
    }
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
    return someNode(this.#ink.rootNode, canThrow);
  }

  /** `undefined` once Ink has unmounted, or while it is suspended. */
  paint(): Paint | undefined {
    this.#ink.fullStaticOutput = '';
    let result: unknown;
    const written = this.#muted(() => void (result = this.#paint()));
    const scrolled = this.#ink.fullStaticOutput;
    if (written === undefined) return void this.#differences.throwIfPaintFailed(result);
    // Before version 8, Ink lays a tab out as one cell and then sends it as it is, which would move the row's border.
    const [above, live] = [scrolled, written.slice(scrolled.length)].map((text) =>
      text.replaceAll('\t', ' '),
    ) as [string, string];
    return { scrolled: above, live, cursor: this.#differences.cursor };
  }

  layout(part: 'live' | 'static'): Placed | undefined {
    return readLayout(this.#ink, part);
  }

  textBlocks(): TextBlock[] {
    const blocks: TextBlock[] = [];
    const visit = (node: InkNode, block?: TextBlock): void => {
      if (node.nodeName === '#text') return void block?.pieces.push(pieceOf(node));
      if (node.nodeName === 'ink-text')
        blocks.push((block = { key: node, pieces: [], remeasure: () => node.yogaNode?.markDirty() }));
      for (const child of node.childNodes) visit(child, block);
    };
    visit(this.#ink.rootNode);
    return blocks;
  }

  unmount(): void {
    if (this.#isUnmounting) return;
    this.#isUnmounting = true;
    this.#muted(() => this.#unmount());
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
    let written: string | undefined;
    const write = (text: string, done?: () => void): void => {
      written = text;
      done?.();
    };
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
      if (!this.#isUnmounting) options.stdout = stdout;
    }
    return written;
  }
}

const pieces = new WeakMap<InkNode, TextPiece>();

function pieceOf(node: InkNode): TextPiece {
  const known = pieces.get(node);
  if (known) return known;
  const piece = { written: node.nodeValue, shown: node.nodeValue };
  Object.defineProperty(node, 'nodeValue', {
    get: () => piece.shown,
    set(text: string) {
      piece.written = piece.shown = text;
    },
  });
  pieces.set(node, piece);
  return piece;
}

const borderStyles = /^(single|double|round|bold|singleDouble|doubleSingle|classic|arrow)$/;

function canThrow(node: InkNode): boolean {
  const { textWrap, borderStyle } = node.style;
  // <Text> always sets `textWrap`, and <Transform> never does.
  if (node.internal_transform && textWrap === undefined) return true;
  return Boolean(borderStyle) && !(typeof borderStyle === 'string' && borderStyles.test(borderStyle));
}
