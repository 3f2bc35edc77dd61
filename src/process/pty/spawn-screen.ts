import { terminalEnvironment } from '../../host/environment.js';
import { rejectUnknownOptions } from '../../messages/suggest.js';
import { createRedactor, type RedactorOptions } from '../../ndjson/redact/redactor.js';
import { readTheme, type Theme } from '../../screen/color/palettes.js';
import { type Check, readAllow } from '../../screen/driver/checks.js';
import { checkTimeout, DEFAULT_TIMEOUT } from '../../screen/driver/condition.js';
import { checkSize } from '../../screen/terminal/emulator.js';
import {
  type Launch,
  type LaunchOptions,
  launchOptionNames,
  prepareLaunch,
  redactionFor,
} from '../launch.js';
import { liveSuite } from '../live.js';
import { SpawnedScreen } from './spawned-screen.js';

/** Configures `spawnScreen`. */
export interface SpawnOptions extends LaunchOptions {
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
   * Chooses a `'dark'` or `'light'` terminal. `toBeReadable` judges by its colours, and the app's colour
   * queries are answered with them.
   * @default 'dark'
   */
  theme?: Theme | undefined;
  /**
   * Limits the first frame and each key or wait, in milliseconds. On Linux, time that the app spends queued
   * for a CPU extends it, up to six times its length. In `describeLive`, a wait takes the suite's `timeout`
   * unless this is given.
   * @default 4000
   */
  timeout?: number | undefined;
  /**
   * Shows folders by name, so that `{ DIR: dir }` shows as `<DIR>`. It acts on text that the app has already
   * laid out.
   */
  paths?: Record<string, string> | undefined;
  /**
   * Replaces IDs, times, durations and the sandbox's folders with placeholders. `true` applies the rules that
   * every stream gets, and redaction options add to them.
   * @default false
   */
  redact?: boolean | RedactorOptions | undefined;
  /**
   * Names the checks that should not fail this test. It takes the words of `renderScreen`'s `allow`. With
   * `unread-key`, a running app that is not reading is sent the key anyway.
   * @default []
   */
  allow?: readonly Check[] | undefined;
}

/**
 * Starts a command on a pseudo-terminal, and resolves to its screen. It resolves once the app has painted and
 * come to rest, has ended, or waits for input with nothing else to do. If the screen stays blank past the
 * timeout it resolves too, but reading the frame is an error until you call `waitFor`.
 *
 * The terminal is `xterm-256color`, with true colour and links forced on. To test an app's own colour
 * detection, pass `env: { FORCE_COLOR: undefined }`.
 */
export async function spawnScreen(
  command: string,
  args: readonly string[] = [],
  options: SpawnOptions = {},
): Promise<SpawnedScreen> {
  rejectUnknownOptions('spawnScreen', options, [
    ...launchOptionNames,
    'columns',
    'rows',
    'theme',
    'timeout',
    'paths',
    'redact',
    'allow',
  ]);
  const { columns = 80, rows = 24, timeout = DEFAULT_TIMEOUT } = options;
  checkSize(columns, rows);
  checkTimeout('spawnScreen', timeout);
  const theme = readTheme('spawnScreen', options.theme);
  const allow = readAllow('spawnScreen', options.allow);
  const launch = prepareLaunch(command, args, options, terminalEnvironment);
  const waitTimeout = options.timeout ?? liveSuite.getStore()?.timeout ?? timeout;
  const redact = redactorFor(launch, options);
  return await SpawnedScreen.start(launch, { columns, rows, timeout, theme, allow, redact }, waitTimeout);
}

function redactorFor(launch: Launch, { paths, redact }: SpawnOptions): (text: string) => string {
  if (!paths && !redact) return (text) => text;
  const given = typeof redact === 'object' ? redact : {};
  const options = { ...given, paths: { ...given.paths, ...paths } };
  const redactor = createRedactor(redact ? redactionFor(launch, options) : { ...options, defaults: false });
  return (text) => redactor.text(text);
}
