import { formatStoryboard, parseStoryboard } from './storyboard.js';

/** One screen of an explored app. */
export interface OutlineScreen {
  /** No two screens of an outline have the same one. */
  name: string;
  frame: string;
  routes: Route[];
  /** One line for each finding on this screen, such as `crash: list is empty`. */
  findings: string[];
}

export interface Route {
  /** Keys, or one of `any key`, `text`, `wait` and `start`. */
  keys: string[];
  /** A screen's name, or in parentheses what happens instead, such as `(exit)` or `(tries to delete notes.txt)`. */
  to: string;
}

const TITLE = 'inkproof map, format 1';

/**
 * The stored form is a storyboard. Its first panel has only the title above, and the second is the screen on which
 * the app starts. In a screen's panel, a row of the frame starts with `│`, a finding with `!`, and a route with its keys.
 */
export function formatOutline(screens: readonly OutlineScreen[]): string {
  const panels = screens.map(({ name, frame, routes, findings }) => ({
    title: name,
    frame: [
      ...frame.split('\n').map((row) => `│ ${row}`.trimEnd()),
      ...routes.map(({ keys, to }) => `  ${keys.join(', ')} → ${to}`),
      ...findings.map((finding) => `! ${finding}`),
    ].join('\n'),
  }));
  return formatStoryboard([{ title: TITLE, frame: '' }, ...panels]);
}

/** Reads an outline back. Any other text gives `undefined`. */
export function parseOutline(text: string): OutlineScreen[] | undefined {
  const [head, ...panels] = parseStoryboard(text) ?? [];
  if (head?.title !== TITLE) return undefined;
  return panels.map(({ title, frame }) => {
    const rows = frame.split('\n');
    const after = (mark: string): string[] =>
      rows.filter((row) => row.startsWith(mark)).map((row) => row.slice(2));
    const routes = after('  ').map((row) => {
      const [, keys = '', to = ''] = /^(.+?) → (.*)$/.exec(row) ?? [];
      return { keys: keys.split(', '), to };
    });
    return { name: title, frame: after('│').join('\n'), routes, findings: after('! ') };
  });
}
