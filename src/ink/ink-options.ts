import { rejectUnknownOptions } from '../messages/suggest.js';

/**
 * Holds what an app passes to Ink's `render`. As in the app, an Ink that is too old for an option ignores it.
 * The streams cannot be given, nor can `terminalBuffer` and `renderProcess` of the fork `@jrichman/ink`.
 */
export interface InkOptions {
  /**
   * Draws on the alternate screen, from Ink 7.
   * @default false
   */
  alternateScreen?: boolean | undefined;
  /**
   * Uses React's concurrent rendering, from Ink 6.7.
   * @default false
   */
  concurrent?: boolean | undefined;
  /**
   * Prints each frame below the last, without erasing.
   * @default false
   */
  debug?: boolean | undefined;
  /**
   * Ends the app on Ctrl+C.
   * @default true
   */
  exitOnCtrlC?: boolean | undefined;
  /**
   * Redraws only the changed lines, from Ink 6.5.
   * @default false
   */
  incrementalRendering?: boolean | undefined;
  /**
   * Draws every frame and not just the last, from Ink 7. Unlike in the app, it stays on in CI.
   * @default true
   */
  interactive?: boolean | undefined;
  /**
   * Shows screen-reader output, from Ink 6.2.
   * @default false
   */
  isScreenReaderEnabled?: boolean | undefined;
  /**
   * Turns the kitty keyboard protocol on, from Ink 6.7. With `{ mode: 'enabled' }`, a test can press keys
   * such as `shift+enter`.
   */
  kittyKeyboard?:
    | { mode?: 'auto' | 'enabled' | 'disabled' | undefined; flags?: readonly string[] | undefined }
    | undefined;
  /**
   * Limits the frames a second, on the app's clock. A step always ends on the latest frame.
   * @default 30
   */
  maxFps?: number | undefined;
  /** Is called after each frame. */
  onRender?(metrics: { renderTime: number }): void;
  /**
   * Keeps console output above the app's own area.
   * @default true
   */
  patchConsole?: boolean | undefined;
  /**
   * Draws on the alternate screen, in the fork `@jrichman/ink`.
   * @default false
   */
  alternateBuffer?: boolean | undefined;
}

const names = [
  'alternateScreen',
  'concurrent',
  'debug',
  'exitOnCtrlC',
  'incrementalRendering',
  'interactive',
  'isScreenReaderEnabled',
  'kittyKeyboard',
  'maxFps',
  'onRender',
  'patchConsole',
  // The rest are the fork's.
  'alternateBuffer',
  'alternateBufferAlreadyActive',
  'animatedScroll',
  'cacheToStyledCharacters',
  'debugRainbow',
  'selectionStyle',
  'standardReactLayoutTiming',
  'stickyHeadersInBackbuffer',
  'trackSelection',
];

/** Why each of these can't be given. */
const refused: Record<string, string> = {
  stdin: 'the screen is the terminal',
  stdout: 'the screen is the terminal',
  stderr: 'the screen is the terminal',
  renderProcess: 'it paints outside of Ink, so use spawnScreen',
  terminalBuffer: 'it paints outside of Ink, so use spawnScreen',
};

/** Checks a kit's and a call's options, and merges them. The result is `undefined` if neither has any. */
export function readInkOptions(caller: string, given: readonly unknown[]): InkOptions | undefined {
  const lists = given.filter((each) => each !== undefined);
  if (lists.length === 0) return undefined;
  const merged: Record<string, unknown> = {};
  for (const options of lists) {
    if (typeof options !== 'object' || options === null || Array.isArray(options))
      throw new TypeError(
        `${caller}: ink must be an object of the options of Ink's render(), not ${JSON.stringify(options)}.`,
      );
    for (const [name, value] of Object.entries(options)) {
      if (!Object.hasOwn(refused, name)) Object.assign(merged, value === undefined ? {} : { [name]: value });
      else if (value) throw new TypeError(`${caller}: ink can't have ${name}: ${refused[name]}.`);
    }
  }
  rejectUnknownOptions(`${caller}'s ink`, merged, names);
  return merged;
}

/** Milliseconds between two frames, as Ink works them out. */
export function frameIntervalOf({
  ink,
  screenReader,
}: {
  ink: InkOptions | undefined;
  screenReader: boolean;
}): number {
  const { maxFps = 30, debug } = ink ?? {};
  return debug || screenReader || !(maxFps > 0) ? 0 : Math.ceil(1000 / maxFps);
}
