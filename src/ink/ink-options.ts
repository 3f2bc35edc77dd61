import { rejectUnknownOptions } from '../messages/suggest.js';

/** What an app passes to Ink's `render`, but for the streams. As in the app, an Ink that is too old for an option ignores it. */
export interface InkOptions {
  /** From Ink 7. Default: false. */
  alternateScreen?: boolean | undefined;
  /** From Ink 6.7. Default: false. */
  concurrent?: boolean | undefined;
  /** Default: false. */
  debug?: boolean | undefined;
  /** Default: true. */
  exitOnCtrlC?: boolean | undefined;
  /** From Ink 6.5. Default: false. */
  incrementalRendering?: boolean | undefined;
  /** From Ink 7. Default: true, in CI too. */
  interactive?: boolean | undefined;
  /** From Ink 6.2. Default: false. */
  isScreenReaderEnabled?: boolean | undefined;
  /** From Ink 6.7. Default: off. */
  kittyKeyboard?:
    | { mode?: 'auto' | 'enabled' | 'disabled' | undefined; flags?: readonly string[] | undefined }
    | undefined;
  /** Frames a second, on the app's clock. A step always ends on the latest frame. Default: 30. */
  maxFps?: number | undefined;
  /** Called for each frame. Default: none. */
  onRender?(metrics: { renderTime: number }): void;
  /** Default: true. */
  patchConsole?: boolean | undefined;
  /** The fork's name for the alternate screen. Default: false. */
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
