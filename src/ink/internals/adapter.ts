import { render, type RenderOptions } from 'ink';
import type { ReactNode } from 'react';
import type { Placed } from '../../screen/fit/layout.js';
import { type CursorRequest, Differences } from './differences.js';
import { catchInstance, type InkInstance, type InkNode, muted, someNode } from './instance.js';
import { readLayout } from './layout.js';
import { Rehearsal } from './rehearsal.js';
import type { Root } from './react-work.js';

/*
 * Ink's instance is caught before its first render, and from then on paints only when asked. It runs in debug mode,
 * which paints the same in and out of CI, unless the host wants its real renderer.
 */

export interface InkHost {
  stdin: NodeJS.ReadStream;
  stdout: NodeJS.WriteStream;
  stderr: NodeJS.WriteStream;
  /** The rest of what goes to Ink's `render`. */
  options: { isScreenReaderEnabled: boolean; exitOnCtrlC: boolean; debug?: boolean | undefined };
  /** Whether Ink writes to stdout itself, as it does to a terminal. */
  isReal: boolean;
  /** Milliseconds between frames, which `useAnimation` keeps to. */
  frameInterval: number;
  /** Gets React's root before anything renders. */
  onRoot(root: Root): void;
  beforeLayout: (() => void) | undefined;
  /** `isUrgent` says that Ink would not throttle this frame. */
  onCommit(isUrgent: boolean): void;
  /** Ink wants the frame that has been held back, now. */
  flush(): void;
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
  readonly rehearsal: Rehearsal;
  /** Before version 7, an Ink that was loaded in CI writes no frame until it exits, whatever it is told. */
  readonly isInCi: boolean;
  /** Whether what reaches stdout just now is Ink's own. */
  isWriting = false;
  readonly #ink: InkInstance;
  readonly #isReal: boolean;
  readonly #differences: Differences;
  readonly #own: Pick<InkInstance, 'onRender' | 'unmount' | 'writeToStdout'>;
  #isUnmounting = false;

  constructor(host: InkHost) {
    const { stdin, stdout, stderr, isReal } = host;
    const debug = !isReal || (host.options.debug ?? false);
    const options = { interactive: true, ...host.options, stdin, stdout, stderr, debug, patchConsole: false };
    const ink = (this.#ink = catchInstance(stdout, () => render(null, options as RenderOptions)));
    const { calculateLayout, rootNode, onRender, unmount, writeToStdout } = ink;
    [this.#own, this.#isReal] = [{ onRender, unmount, writeToStdout }, isReal];
    const isShowing = (): boolean => !this.#isUnmounting && !this.#differences.isSuspended;
    const committed = (isUrgent: boolean): void => {
      if (isShowing()) host.onCommit(isUrgent);
      // Ink draws its last frame as it unmounts. While it is suspended it draws nothing, but may be waiting to.
      else if (isReal && isUrgent) this.draw();
    };
    const throttled = (): void => {
      if (!this.#isUnmounting) this.#differences.noteThrottledCommit();
      committed(false);
    };

    this.isInCi = !stdout.listeners('resize').includes(ink.resized);
    // We tell Ink of a resize ourselves, since Ink in CI doesn't listen.
    stdout.off('resize', ink.resized);
    ink.calculateLayout = rootNode.onComputeLayout = (): void => {
      if (this.#isUnmounting) return;
      host.beforeLayout?.();
      calculateLayout();
    };
    rootNode.onRender = throttled;
    ink.onRender = rootNode.onImmediateRender = (): void => committed(true);
    ink.writeToStdout = ink.writeToStderr = (text): void => void (isShowing() && host.print(text));
    if (!isReal) ink.log.clear = (): void => void (this.#differences.isSuspended && host.erase());
    ink.unmount = (result): void => {
      if (this.#isUnmounting) return;
      host.onExit(this.#differences.exitResult(result));
      this.unmount();
    };
    try {
      this.#differences = new Differences(
        ink,
        host.options.isScreenReaderEnabled,
        host.frameInterval,
        throttled,
      );
      this.#differences.replaceThrottle(() => host.flush());
      this.rehearsal = new Rehearsal(ink);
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

  /** Has the real renderer write a frame to stdout. */
  draw(): void {
    this.#differences.throwIfPaintFailed(this.#writing(this.#own.onRender));
  }

  /** Has the real renderer put text above the live area. */
  print(text: string): void {
    this.#writing(() => this.#own.writeToStdout(text));
  }

  /**
   * Paints in debug mode, and leaves the real renderer's state as it was. With `keepsStatic`, the new `<Static>` rows
   * are added to Ink's record of them. The result is `undefined` once Ink has unmounted, or while it is suspended.
   */
  paint(keepsStatic: boolean): Paint | undefined {
    const ink = this.#ink;
    const { options } = ink;
    const { debug, onRender } = options;
    const state = rendererState.filter((name) => name in ink).map((name) => [name, Reflect.get(ink, name)]);
    let result: unknown;
    let written: string | undefined;
    let scrolled: string;
    ink.fullStaticOutput = '';
    Object.assign(options, { debug: true, onRender: this.#isReal ? undefined : onRender });
    try {
      written = muted(ink, () => void (result = this.#own.onRender())).at(-1);
    } finally {
      scrolled = ink.fullStaticOutput;
      Object.assign(ink, Object.fromEntries(state));
      Object.assign(options, { debug, onRender });
    }
    if (written === undefined) return void this.#differences.throwIfPaintFailed(result);
    if (keepsStatic) ink.fullStaticOutput += scrolled;
    // Before version 8, Ink lays a tab out as one cell and then sends it as it is, which would move the row's border.
    const [above, live] = [scrolled, written.slice(scrolled.length)].map((text) =>
      text.replaceAll('\t', ' '),
    ) as [string, string];
    return { scrolled: above, live, cursor: this.rehearsal.cursor ?? this.#differences.forksCursor };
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
    if (this.#isReal) return void this.#own.unmount();
    const { options } = this.#ink;
    const { stdout } = options;
    const write = (text: string, done?: () => void): void => {
      if (text === kittyOff) (stdout['write'] as (text: string) => void)(text);
      done?.();
    };
    // For good, since an exit from an effect finishes unmounting later, and Ink in CI then writes its last frame again.
    options.stdout = {
      columns: stdout.columns,
      rows: stdout.rows,
      isTTY: true,
      writableLength: 0,
      write,
      off() {},
    };
    this.#own.unmount();
  }

  /** Call it once React has finished unmounting. Before version 8, Ink never frees its root's WebAssembly memory. */
  free(): void {
    this.#ink.rootNode.yogaNode?.free();
    this.#ink.rootNode.yogaNode = undefined;
  }

  #writing(work: () => unknown): unknown {
    const { isWriting } = this;
    this.isWriting = true;
    try {
      return work();
    } finally {
      this.isWriting = isWriting;
    }
  }
}

const kittyOff = '\x1b[<u';

/** What a paint in debug mode changes, in one version of Ink or another. */
const rendererState = [
  'fullStaticOutput',
  'hasRenderedStaticOutput',
  'hasPendingThrottledRender',
  'lastOutput',
  'lastOutputToRender',
  'lastOutputHeight',
];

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
