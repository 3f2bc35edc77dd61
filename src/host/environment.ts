import { createRequire } from 'node:module';
import { pinRegion } from './region.js';

/** The terminal that every screen runs in, in both lanes. Libraries read these once, at import. */
export const terminalEnvironment: Readonly<Record<string, string>> = {
  TERM: 'xterm-256color',
  COLORTERM: 'truecolor',
  FORCE_COLOR: '3',
  FORCE_HYPERLINK: '1',
  TZ: 'UTC',
  LANG: 'en_US.UTF-8',
  LC_ALL: 'en_US.UTF-8',
};

/** What CI detection and terminal detection read, in is-in-ci, ci-info, chalk, figures and Ink. */
const hostMarkers: RegExp =
  /^(CI|CI_.*|CONTINUOUS_INTEGRATION|BUILD_ID|BUILD_NUMBER|RUN_ID|GITHUB_ACTIONS|GITEA_ACTIONS|GITLAB_CI|TRAVIS|CIRCLECI|APPVEYOR|BUILDKITE|DRONE|TF_BUILD|TEAMCITY_VERSION|JENKINS_URL|NETLIFY|NO_COLOR|NODE_DISABLE_COLORS|TERM_PROGRAM|TERM_PROGRAM_VERSION|KITTY_WINDOW_ID|VTE_VERSION|COLUMNS|LINES|LANGUAGE|INK_SCREEN_READER)$/;

/** Makes this process look like the same terminal on every host, but for the variables in `keep`. Call it before the app loads. */
export function pinEnvironment(keep: readonly string[] = []): void {
  if (isCi()) process.env['INKPROOF_CI'] = '1';
  for (const name of Object.keys(process.env))
    if (hostMarkers.test(name) && !keep.includes(name)) delete process.env[name];
  for (const [name, value] of Object.entries(terminalEnvironment).filter(([each]) => !keep.includes(each))) {
    // A child that the test starts itself writes to a pipe, and must not be forced to write colours and links there.
    if (name.startsWith('FORCE_')) hideVariables({ [name]: value });
    else process.env[name] = value;
  }
  if (!keep.some((name) => /^(TZ|LANG|LC_ALL)$/.test(name))) pinRegion();
  forgetColourSupport();
}

/** vitest 2 and 3 have loaded supports-color by now. An app's chalk 4 would get its answer, which is the host's. */
function forgetColourSupport(): void {
  const { cache } = createRequire(import.meta.url);
  for (const file of Object.keys(cache)) if (/[\\/]supports-color[\\/]/.test(file)) delete cache[file];
}

/** Sets variables that this process can read, but that are in no listing of `process.env`, and so reach no child. */
export function hideVariables(variables: Record<string, string>): void {
  const hidden = Object.create(Object.getPrototypeOf(process.env)) as object;
  for (const [name, value] of Object.entries(variables)) {
    Object.defineProperty(hidden, name, { value, writable: true, configurable: true });
    delete process.env[name];
  }
  Object.setPrototypeOf(process.env, hidden);
}

/** Whether the tests run in CI, even after the app has been told that they don't. */
export function isCi(): boolean {
  return ['INKPROOF_CI', 'CI', 'CONTINUOUS_INTEGRATION'].some(
    (name) => !['', '0', 'false'].includes(process.env[name] ?? ''),
  );
}
