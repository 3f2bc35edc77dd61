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

export interface RenderOptions<Store = unknown> {
  /** Default: 80. */
  columns?: number | undefined;
  /** Default: 24. */
  rows?: number | undefined;
  /** The terminal's colours, as the app's queries and `toBeReadable` see them. Default: `dark`. */
  theme?: Theme | undefined;
  /** When the app's clock starts. Default: 2024-01-01T00:00:00Z. */
  now?: Date | string | number | undefined;
  /** `real` gives the app the process's timers and date. Default: `virtual`. */
  clock?: 'virtual' | 'real' | undefined;
  /** `{ DIR: dir }` shows `dir` as `<DIR>`, before layout. Default: none. */
  paths?: Record<string, string> | undefined;
  /** Applies stream redaction to the text, before layout. Default: false. */
  redact?: boolean | Pick<RedactorOptions, 'rules' | 'presets'> | undefined;
  /** The app's providers. Default: none. */
  wrapper?: ComponentType<{ store: Store; children: ReactNode }> | undefined;
  /** Gives Ink's screen-reader output. Default: false. */
  screenReader?: boolean | undefined;
  /** Records each step's frame, plain or styled, in `screen.storyboard`. Default: false. */
  storyboard?: boolean | 'styled' | undefined;
  /** As Ink's option of that name. Default: true. */
  exitOnCtrlC?: boolean | undefined;
  /** What the app passes to Ink's `render`. With it, even empty, Ink's real renderer paints the screen. Default: none. */
  ink?: InkOptions | undefined;
  /** With `false`, steps don't wait for files, the network or child processes. Default: true. */
  waitForIo?: boolean | undefined;
  /** Real milliseconds that a step may take. Default: 4000. */
  timeout?: number | undefined;
  /** Lets `renderSnapshot` return an empty frame. Default: false. */
  allowEmpty?: boolean | undefined;
  /** The checks that don't fail this test. A call's list adds to its kit's. Default: none. */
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

/** What follows the element: `(options?)` or `(store, options?)`. */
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
