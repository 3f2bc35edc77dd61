import * as ink from 'ink';
import { describePty } from 'inkproof/vitest';
import { expect, test } from 'vitest';
import { inkIs, isFork } from '../ink/stack.js';
import { openers } from './lanes.js';

const { inProcess, onTerminal } = openers('features.mjs');
const size = { columns: 40, rows: 8 };

const press =
  (...keys) =>
  (screen) =>
    screen.press(...keys);
const endAfter =
  (...keys) =>
  (screen) =>
    screen.press(...keys).then(() => screen.waitForExit());

const hasCursor = 'useCursor' in ink;
const isModern = inkIs('>=7');
// These Inks put a newline after the first frame that fills the terminal, which only their real renderer shows.
const scrollsFullFrame = isFork || inkIs('>=6 <6.7');

interface Case {
  app: object;
  shows: string;
  /** Default: one key. */
  flow?: (screen) => Promise<unknown>;
  options?: object;
  runs?: boolean;
  /** Whether a screen without the `ink` option differs, as the lanes page says. */
  needsRealRenderer?: boolean;
}

const full = { needsRealRenderer: scrollsFullFrame };
const cases: Record<string, Case> = {
  'a cursor': { app: { name: 'Cursor' }, shows: '> x', runs: hasCursor },
  'a cursor beside a change': { app: { name: 'CursorBeside' }, shows: 'count 1', runs: hasCursor },
  'a cursor under console output': {
    app: { name: 'CursorBeside', logs: true },
    shows: 'saved',
    runs: hasCursor,
  },
  'a cursor in a full screen': { app: { name: 'Cursor', height: 8 }, shows: '> x', runs: hasCursor, ...full },
  'incremental rendering': {
    app: { name: hasCursor ? 'Cursor' : 'Counter' },
    options: { incrementalRendering: true },
    flow: press('x', 'x'),
    shows: hasCursor ? '> xx' : 'count 2',
  },
  'two frames a second': {
    app: { name: 'Counter' },
    options: { maxFps: 2 },
    shows: 'count 1',
  },
  'a full screen that exits': {
    app: { name: 'Counter', height: 8 },
    flow: endAfter('x', 'q'),
    shows: 'count 1',
    ...full,
  },
  'a full screen under console output': { app: { name: 'Chatty', height: 8 }, shows: 'count 1', ...full },
  'a full screen under <Static>': {
    app: { name: 'Log', height: 8 },
    flow: press('x', 'x'),
    shows: 'done 1',
    ...full,
  },
  'a tall frame that shrinks': {
    app: { name: 'Shrinking' },
    flow: press('x', 'x'),
    shows: 'done 1',
    needsRealRenderer: true,
  },
  'a terminal that narrows': {
    app: { name: 'Ruled' },
    flow: (screen) => screen.resize(20),
    shows: 'count 0',
    needsRealRenderer: true,
  },
  'the alternate screen': {
    app: { name: 'Log', height: 8 },
    options: { [isFork ? 'alternateBuffer' : 'alternateScreen']: true },
    flow: press('x', 'x'),
    shows: 'working',
  },
  'leaving the alternate screen': {
    app: { name: 'Log', height: 8 },
    options: { [isFork ? 'alternateBuffer' : 'alternateScreen']: true },
    flow: endAfter('x', 'q'),
    shows: '',
  },
  'console.clear': { app: { name: 'Clearing' }, shows: 'count 1' },
  'a new <Static>': { app: { name: 'NewHistory' }, shows: 'history 1' },
  "the app's own clear": { app: { name: 'NewHistory', clears: true }, shows: 'history 1' },
  'a console that is not patched': {
    app: { name: 'Chatty' },
    options: { patchConsole: false },
    shows: 'count 0\ncount 1',
  },
  'a paste into useInput': {
    app: { name: 'Keys' },
    flow: (screen) => screen.paste('a\nb'),
    shows: '["a\\rb"]',
  },
  usePaste: {
    app: { name: 'Paste' },
    flow: (screen) => screen.paste('a\nb'),
    shows: '"a\\rb"',
    runs: isModern,
  },
  'the hooks for sizes': {
    app: { name: 'Size' },
    flow: (screen) => screen.resize(50, 9),
    shows: '50×9 25',
    runs: isModern,
  },
  focus: { app: { name: 'Focus' }, flow: press('tab', 'tab', 'shift+tab'), shows: '[one]' },
  waitUntilRenderFlush: {
    app: { name: 'Flush' },
    flow: endAfter('x'),
    shows: 'count 1\nflushed',
    runs: isModern,
  },
  suspendTerminal: { app: { name: 'Suspend' }, shows: 'editor\ncount 1', runs: inkIs('>=7.1') },
  '<Static> while suspended': { app: { name: 'Suspend', logs: true }, shows: 'editor', runs: inkIs('>=7.1') },
  'a transition': { app: { name: 'Transition' }, shows: '' },
  'a concurrent transition': {
    app: { name: 'Transition' },
    options: { concurrent: true },
    shows: 'pending\nfirst page',
    runs: hasCursor,
  },
  'a deferred value': { app: { name: 'Deferred' }, shows: 'count 1' },
  'a concurrent deferred value': {
    app: { name: 'Deferred' },
    options: { concurrent: true },
    shows: 'count 1\nfirst page',
    runs: hasCursor,
  },
  'the kitty protocol': {
    app: { name: 'Keys' },
    options: { kittyKeyboard: { mode: 'enabled' } },
    flow: press('shift+enter'),
    shows: '["shift+enter"]',
    runs: hasCursor,
  },
  'asking about the kitty protocol': {
    app: { name: 'Keys' },
    options: { kittyKeyboard: { mode: 'auto' } },
    // Ink 7 hands the terminal's answer to useInput too.
    shows: '"x"]',
  },
  'Ctrl+C with bracketed paste on': {
    app: { name: 'Paste' },
    flow: endAfter('ctrl+c'),
    shows: '""',
    runs: isModern,
  },
  'process.exit with modes on': {
    app: { name: 'Quitter' },
    options: { alternateScreen: true, kittyKeyboard: { mode: 'enabled' } },
    flow: endAfter('x'),
    shows: '',
  },
  'an exit with a value': { app: { name: 'Picker' }, flow: endAfter('x'), shows: 'count' },
};

async function sightOf(opening, { flow = press('x') }: Case) {
  const screen = await opening;
  await flow(screen);
  const { frame, viewport, styled, cursor, terminal } = screen;
  await screen.close();
  return { frame, viewport, styled, cursor, terminal };
}

describePty("the lanes agree on Ink's features", () => {
  for (const [name, each] of Object.entries(cases)) {
    // Ink waits 200 real milliseconds for the answer about kitty, and a loaded machine can take longer to start it.
    const retry = name.startsWith('asking') ? 5 : 0;
    test.runIf(each.runs ?? true)(name, { retry }, async () => {
      const { app, options } = each;
      const real = await sightOf(onTerminal(size, app, options), each);
      expect(real.frame).toContain(each.shows);
      expect(await sightOf(inProcess(size, app, options ?? {}), each)).toEqual(real);
      if (!options && !each.needsRealRenderer)
        expect(await sightOf(inProcess(size, app), each)).toEqual(real);
    });
  }
});
