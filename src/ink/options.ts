import type { ComponentType, ReactNode } from 'react';
import { rejectUnknownOptions } from '../messages/suggest.js';
import type { RedactorOptions } from '../ndjson/redact/redactor.js';
import { readTheme, type Theme } from '../screen/color/palettes.js';
import { type Check, readAllow } from '../screen/driver/checks.js';
import { checkTimeout, DEFAULT_TIMEOUT } from '../screen/driver/condition.js';
import { checkSize } from '../screen/terminal/emulator.js';
import { type InkOptions, readInkOptions } from './ink-options.js';
import { RealDate } from './scope/real-time.js';
import type { EffectJudge } from './scope/scope.js';

/** Configures the render functions. An unknown option is an error that names it. */
export interface RenderOptions<Store = unknown> {
  /**
   * Sets the terminal's width.
   * @default 80
   */
  columns?: number | undefined;
  /**
   * Sets the terminal's height.
   * @default 24
   */
  rows?: number | undefined;
  /**
   * Chooses a `'dark'` or `'light'` terminal. A dark one is white on black, and a light one black on white.
   * `toBeReadable` judges by these colours, and the app's colour queries are answered with them.
   * @default 'dark'
   */
  theme?: Theme | undefined;
  /**
   * Sets the time at which the app's clock starts. A time with no zone is read as UTC.
   * @default '2024-01-01T00:00:00Z'
   */
  now?: Date | string | number | undefined;
  /**
   * Gives the app real timers and the real date, if set to `'real'`. A virtual clock stands still but for
   * `advance`, `waitFor` and `waitForExit`.
   * @default 'virtual'
   */
  clock?: 'virtual' | 'real' | undefined;
  /**
   * Shows folders by name, so that `{ DIR: dir }` shows as `<DIR>`. It acts before layout, so a path's length
   * moves no wrap or border. It also covers console output and link targets. A call's paths add to its kit's.
   */
  paths?: Record<string, string> | undefined;
  /**
   * Replaces IDs, times and durations with placeholders. `true` applies the rules that every stream gets, and
   * `{ rules, presets }` adds to them. It acts before layout, and a value must be whole within one `<Text>`.
   * Of secrets, only tokens of well-known shapes are masked.
   * @default false
   */
  redact?: boolean | Pick<RedactorOptions, 'rules' | 'presets'> | undefined;
  /**
   * Wraps the element in the app's providers. The component gets `{ store, children }`. In a kit that has a
   * wrapper, a call that passes no store gets a new one.
   */
  wrapper?: ComponentType<{ store: Store; children: ReactNode }> | undefined;
  /**
   * Shows Ink's screen-reader output. It needs Ink 6.2 or later.
   * @default false
   */
  screenReader?: boolean | undefined;
  /**
   * Records each step's frame in `screen.storyboard`. `true` records plain frames, and `'styled'` records
   * them with their styles.
   * @default false
   */
  storyboard?: boolean | 'styled' | undefined;
  /**
   * Ends the app on Ctrl+C, as Ink's option does.
   * @default true
   */
  exitOnCtrlC?: boolean | undefined;
  /**
   * Takes the options that the app passes to Ink's `render`. A call's options add to its kit's.
   *
   * With this option, even an empty one, Ink's real renderer writes every frame to a terminal emulator, so
   * the screen also shows the rows that Ink leaves behind. Without it, a frame is painted only when it is
   * read, which is faster.
   */
  ink?: InkOptions | undefined;
  /**
   * Makes each step wait for files, the network and child processes. With `false`, a test can act while they
   * are under way.
   * @default true
   */
  waitForIo?: boolean | undefined;
  /**
   * Limits each step, in real milliseconds. It includes rendering, and leaves out the time for which a busy
   * machine kept the app waiting for a CPU. In `advance`, it applies to each timer.
   * @default 4000
   */
  timeout?: number | undefined;
  /**
   * Lets `renderSnapshot` return an empty frame. Otherwise that is an error, since an empty snapshot would
   * pass whatever broke.
   * @default false
   */
  allowEmpty?: boolean | undefined;
  /**
   * Names the checks that should not fail this test. A call's list adds to its kit's. Each word waives one:
   *
   * - `failed-exit`: the app ended with an error or a status other than 0 and 130, and the test never looked.
   * - `unread-key`: nothing read a key.
   * - `caught-error`: a component threw, and one of the app's error boundaries caught it.
   * - `react-warning`: React warned, as of a duplicate or missing key.
   * - `dirty-terminal`: the app exited and left a mode on, or the cursor hidden.
   * - `clipping`: `toFit` found that a box cut text off, as a scrolling list does on purpose.
   * @default []
   */
  allow?: readonly Check[] | undefined;
}

type Given = { [Name in keyof RenderOptions]-?: NonNullable<RenderOptions[Name]> };

/** The options with their defaults filled in, and the store. */
export interface Settings
  extends Omit<Given, 'now' | 'paths' | 'wrapper' | 'ink'>, Pick<RenderOptions, 'paths' | 'wrapper'> {
  now: number;
  ink: InkOptions | undefined;
  store: object | undefined;
  /** Set by the explorer. */
  guard?: EffectJudge;
}

/** Lists what follows the element in a call: `(options?)` or `(store, options?)`. */
export type RenderArguments<Store, Options = RenderOptions<Store>> =
  | [options?: Options]
  | [store: Store, options?: Options];

const defaults: Omit<Settings, 'store'> = {
  columns: 80,
  rows: 24,
  theme: 'dark',
  now: Date.UTC(2024, 0, 1),
  clock: 'virtual',
  paths: undefined,
  redact: false,
  wrapper: undefined,
  screenReader: false,
  storyboard: false,
  exitOnCtrlC: true,
  ink: undefined,
  waitForIo: true,
  timeout: DEFAULT_TIMEOUT,
  allowEmpty: false,
  allow: [],
};

export const renderOptionNames: readonly string[] = Object.keys(defaults);

export function splitArguments(args: readonly unknown[]): { store: object | undefined; options: object } {
  const [store, options] = args.length > 1 || isStore(args[0]) ? args : [undefined, args[0]];
  return { store: store as object | undefined, options: options ?? {} };
}

/** `base` holds a kit's options, which the call's own override. */
export function readSettings(caller: string, args: readonly unknown[], base: object = {}): Settings {
  const { store, options } = splitArguments(args);
  rejectUnknownOptions(caller, options, renderOptionNames);
  const given = [base, options]
    .flatMap((each) => Object.entries(each))
    .filter(([, value]) => value !== undefined);
  const settings: Settings = { ...defaults, ...Object.fromEntries(given), store };
  if (settings.paths) settings.paths = { ...(base as RenderOptions).paths, ...settings.paths };
  settings.allow = [base, options].flatMap((each: RenderOptions) => readAllow(caller, each.allow));
  settings.ink = readInkOptions(
    caller,
    [base, options].map((each: RenderOptions) => each.ink),
  );
  // These two have a second name in `ink`. Under either name, the call's value comes before the kit's.
  for (const { ink, exitOnCtrlC, screenReader } of settings.ink ? ([base, options] as RenderOptions[]) : []) {
    settings.exitOnCtrlC = exitOnCtrlC ?? ink?.exitOnCtrlC ?? settings.exitOnCtrlC;
    settings.screenReader = screenReader ?? ink?.isScreenReaderEnabled ?? settings.screenReader;
  }

  checkSize(settings.columns, settings.rows);
  readTheme(caller, settings.theme);
  checkTimeout(caller, settings.timeout);
  if (!['virtual', 'real'].includes(settings.clock))
    throw new TypeError(
      `${caller}: clock must be "virtual" or "real", not ${JSON.stringify(settings.clock)}.`,
    );
  const start: unknown = settings.now;
  // A time with no zone would be read in the host's.
  const now = new RealDate(
    typeof start === 'string' && /T[\d:.]+$/.test(start) ? `${start}Z` : settings.now,
  ).getTime();
  if (Number.isNaN(now)) throw new TypeError(`${caller}: now is not a date: ${String(start)}`);
  return { ...settings, now };
}

function isStore(value: unknown): boolean {
  if (Object(value) !== value) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  const isPlain = prototype === null || Object.getPrototypeOf(prototype) === null;
  return !isPlain || 'subscribe' in (value as object);
}
