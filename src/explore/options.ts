import { type RenderOptions, renderOptionNames } from '../ink/options.js';
import type { InkScreen } from '../ink/render-screen.js';
import { rejectUnknownOptions } from '../messages/suggest.js';
import { type Check, checkNames, readAllow } from '../screen/driver/checks.js';
import { checkSize } from '../screen/terminal/emulator.js';
import { type EffectKind, effectKinds } from './app/guard.js';
import { type FindingKind, ownKinds } from './app/problems.js';
import type { Size } from './app/session.js';

/** Those of `renderScreen` that the explorer sets itself, or that would make two runs differ. */
const ownRenderOptions = [
  'columns',
  'rows',
  'allow',
  'clock',
  'storyboard',
  'waitForIo',
  'allowEmpty',
] as const;

/** Configures `explore`. */
export interface ExploreOptions<Store = unknown> extends Omit<
  RenderOptions<Store>,
  (typeof ownRenderOptions)[number]
> {
  /**
   * Lists the terminal sizes to explore, as `[columns, rows]`. They share the budget of steps, and the first
   * gets a double share.
   * @default [[80, 24]]
   */
  sizes?: readonly Size[] | undefined;
  /**
   * Adds keys to try on every screen. They come on top of those that the explorer finds itself.
   * @default []
   */
  keys?: readonly string[] | undefined;
  /**
   * Adds texts to try in every field. Give one that passes your validation.
   * @default []
   */
  texts?: readonly string[] | undefined;
  /**
   * Limits how many keys, pastes, timers and mounts a run may use. The budget counts steps and not seconds,
   * so the same options give the same result on every host.
   * @default 20000
   */
  steps?: number | undefined;
  /**
   * Seeds the random walks that follow once every known state has been tried.
   * @default 1
   */
  seed?: number | undefined;
  /** Runs your own check on the screen in each new state. An error that it throws is a finding. */
  invariant?: ((screen: InkScreen) => unknown) | undefined;
  /**
   * Names findings to ignore, checks to waive and effects to permit. It takes any `kind` of finding, and any
   * word of `renderScreen`'s `allow`. The explorer refuses the app these effects unless they are named:
   *
   * - `file-write`: writing, moving or deleting a file outside its scratch folder.
   * - `child-process`: starting a process or a worker thread.
   * - `signal`: sending a signal.
   * - `network`: opening a port, or connecting to anything but a server of the test's own process.
   * @default []
   */
  allow?: readonly (FindingKind | Check | EffectKind)[] | undefined;
  /**
   * Stops at the first crash or broken screen.
   * @default false
   */
  bail?: boolean | undefined;
}

type Own = 'sizes' | 'keys' | 'texts' | 'steps' | 'seed' | 'allow' | 'bail';

/** The options with their defaults filled in. `render` has those that go on to each screen. */
export type Plan = { [Name in Own]-?: NonNullable<ExploreOptions[Name]> } & Pick<
  ExploreOptions,
  'invariant'
> & { render: RenderOptions };

export function readPlan(options: ExploreOptions, kitAllows: readonly Check[] = []): Plan {
  const passed = renderOptionNames.filter((name) => !(ownRenderOptions as readonly string[]).includes(name));
  rejectUnknownOptions('explore', options, [
    'sizes',
    'keys',
    'texts',
    'steps',
    'seed',
    'invariant',
    'allow',
    'bail',
    ...passed,
  ]);
  const {
    sizes = [[80, 24]],
    keys = [],
    texts = [],
    steps = 20_000,
    seed = 1,
    allow = [],
    bail = false,
    invariant,
    ...render
  } = options;
  const refuse = (rule: string, value: unknown): never => {
    throw new TypeError(`explore: ${rule}, not ${JSON.stringify(value)}.`);
  };
  const isList = (value: unknown, holds: (item: unknown) => boolean): boolean =>
    Array.isArray(value) && value.every(holds);
  if (!isList(sizes, Array.isArray) || sizes.length === 0)
    refuse('sizes must be a list such as [[80, 24]]', sizes);
  for (const [columns, rows] of sizes) checkSize(columns, rows);
  for (const [name, list] of Object.entries({ keys, texts, allow }))
    if (!isList(list, (item) => typeof item === 'string')) refuse(`${name} must be a list of strings`, list);
  if (!Number.isInteger(steps) || steps < 1) refuse('steps must be a whole number, 1 or more', steps);
  if (!Number.isInteger(seed)) refuse('seed must be a whole number', seed);
  if (invariant !== undefined && typeof invariant !== 'function')
    refuse('invariant must be a function', invariant);
  readAllow('explore', allow, [...ownKinds, ...checkNames, ...effectKinds]);
  const checks = allow.filter((word): word is Check => checkNames.includes(word));
  return {
    sizes,
    keys,
    texts: texts.filter(Boolean),
    steps,
    seed,
    allow: [...allow, ...kitAllows],
    bail,
    invariant,
    render: { ...render, allow: checks },
  };
}
