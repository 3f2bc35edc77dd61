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

export interface SpawnOptions extends LaunchOptions {
  /** Default: 80. */
  columns?: number | undefined;
  /** Default: 24. */
  rows?: number | undefined;
  /** The terminal's colours, as the app's queries and `toBeReadable` see them. Default: `dark`. */
  theme?: Theme | undefined;
  /** Real milliseconds that a key or a wait may take. Default: 4000, or for a wait that of `describeLive`. */
  timeout?: number | undefined;
  /** `{ DIR: dir }` shows `dir` as `<DIR>`, in text that the app has already laid out. Default: none. */
  paths?: Record<string, string> | undefined;
  /** `true` applies the stream defaults to the output, and names the sandbox's folders. Default: false. */
  redact?: boolean | RedactorOptions | undefined;
  /** The checks that don't fail this test. Default: none. */
  allow?: readonly Check[] | undefined;
}

/** Starts a command on a real terminal, and resolves once it has come to rest or ended. */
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
