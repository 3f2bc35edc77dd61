import stripAnsi from 'strip-ansi';
import { append } from '../../json/lists.js';
import type { OutlineScreen, Route as Line } from '../../screen/formats/outline.js';
import { findHints } from '../app/hints.js';
import { Session } from '../app/session.js';
import { movesOf, type Path } from '../app/steps.js';
import { plain } from '../app/views.js';
import { compareActions, type Node } from '../search/graph.js';
import { kindOf, PROBES } from '../search/actions.js';
import type { Context } from '../search/context.js';
import type { Place } from '../search/places.js';
import type { Search } from '../search/search.js';
import type { Confirmed } from './findings.js';

type Screen = readonly Place[];
const LONGEST_NAME = 40;

/**
 * The screens as the outline has them: the start, and then the others by name. A screen's name and frame come from
 * the shortest way to it, so they depend neither on the order of the search nor on the other screens.
 */
export async function listScreens(
  context: Context,
  searches: readonly Search[],
  screens: ReadonlyMap<Place, Screen>,
  shortest: ReadonlyMap<Node, Path | undefined>,
  findings: readonly Confirmed[],
): Promise<OutlineScreen[]> {
  const drawn = new Map<Screen, { name: string; frame: string }>();
  const taken = new Set<string>();
  for (const search of searches) {
    const nodes = new Set(search.nodes.values());
    const parents = new Map<Path | undefined, Node>();
    for (const node of [...[...shortest.keys()].filter((each) => nodes.has(each)), ...nodes]) {
      const path = shortest.has(node) ? shortest.get(node) : node.trail;
      parents.set(path, node);
      const screen = screens.get(node.place)!;
      if (drawn.has(screen)) continue;
      const { title, frame } = await draw(context, search, node, path, path && parents.get(path.before));
      let name = title;
      for (let count = 2; taken.has(name); count++) name = `${title} (${count})`;
      taken.add(name);
      drawn.set(screen, { name, frame });
    }
  }
  const nameOf = (place: Place): string | undefined => drawn.get(screens.get(place)!)?.name;
  // An app that exits as it reaches a screen leaves that screen in the terminal.
  const arrivals = [...screens].flatMap(([place, from]) =>
    [...place.routes.values()].filter(({ to }) => to && screens.get(to) !== from),
  );
  const exitsOf = (screen: Screen): string[] => {
    const first = searches[0]!.start;
    const exits = [...arrivals, { to: first?.place, ending: first?.exit }].flatMap(({ to, ending }) =>
      ending && screen.includes(to!) ? ending : [],
    );
    return [...new Set(exits)].sort();
  };
  const [start, ...others] = Array.from(drawn, ([screen, { name, frame }]) => ({
    name,
    frame,
    routes: [
      ...listRoutes(screen, name, nameOf),
      ...exitsOf(screen).map((exit) => ({ keys: ['then'], to: `(${exit})` })),
    ],
    findings: findings.flatMap(({ finding, screen: on }) =>
      on === screen ? `${finding.kind}: ${finding.message.split('\n')[0]}` : [],
    ),
  }));
  if (!start) return [];
  const attempts = searches[0]!.firstAttempts;
  start.routes.unshift(
    ...attempts.toSorted().map((attempt) => ({ keys: ['start'], to: `(tries to ${attempt})` })),
  );
  return [start, ...others.sort((a, b) => (a.name < b.name ? -1 : 1))];
}

/** The title is the first line with words that the screen before did not have, and that is no row of keys. */
async function draw(
  context: Context,
  { size }: Search,
  node: Node,
  path: Path | undefined,
  parent: Node | undefined,
): Promise<{ title: string; frame: string }> {
  const { subject, views } = context;
  for (const way of [path, node.trail]) {
    const session = await Session.open(subject, size);
    try {
      await session.perform(...movesOf(way));
      if (session.failure || (way !== node.trail && !node.id.startsWith(session.state.id))) continue;
      const wordsOf = (text: string): string => plain([views.wordsOf(text)]).join();
      const lines = session.state.tree.lines.filter(({ text }) => wordsOf(text) !== '');
      const earlier = plain(parent?.view.fixed ?? []);
      const fresh = lines.filter(({ text }) => !earlier.includes(wordsOf(text)));
      const titles = fresh.filter(({ text }) => !findHints(stripAnsi(text)).some(({ isSure }) => isSure));
      const line = titles.find(({ list }) => list === undefined) ?? titles[0] ?? fresh[0] ?? lines[0];
      const text = stripAnsi(line?.text ?? '')
        .replace(/^[^\p{L}\p{N}[(<#]+/u, '')
        .split('\n')[0]!
        .replaceAll(/\s+/g, ' ')
        .trim();
      const title =
        text.length > LONGEST_NAME ? `${Array.from(text).slice(0, LONGEST_NAME).join('').trimEnd()}…` : text;
      return { title: title || 'No text', frame: session.screen.frame };
    } finally {
      await session.close();
    }
  }
  return { title: 'No text', frame: node.look.area };
}

function listRoutes(screen: Screen, own: string, nameOf: (place: Place) => string | undefined): Line[] {
  const byTarget = new Map<string, string[]>();
  for (const { action, to, ending, attempts } of screen.flatMap(({ routes }) => [...routes.values()])) {
    const name = to && nameOf(to);
    const leaves = name !== undefined && name !== own;
    // Ctrl+C ends nearly every app on every screen.
    if (action === 'ctrl+c' && !leaves && ending !== 'crash') continue;
    const targets = [...attempts.map((attempt) => `(tries to ${attempt})`), ...(leaves ? [name] : [])];
    if (ending && !leaves) targets.push(`(${ending})`);
    for (const target of targets) append(byTarget, target, action);
  }
  return Array.from(byTarget, ([to, actions]) => ({
    to,
    actions: [...new Set(actions)].sort(compareActions),
  }))
    .sort((a, b) => compareActions(a.actions[0]!, b.actions[0]!) || (a.to < b.to ? -1 : 1))
    .map(({ to, actions }) => ({ keys: nameKeys(actions), to }));
}

function nameKeys(actions: string[]): string[] {
  const takesAnyKey = PROBES.every((probe) => actions.includes(probe));
  const names = actions.flatMap((action) => {
    const kind = kindOf(action);
    if (kind !== 'key') return kind === 'wait' ? 'wait' : 'text';
    // A handler that looks for `q` also gets Ctrl+Q and Alt+Q, and often takes Q too.
    const isAlias = /^((ctrl|alt)\+.|[A-Z])$/.test(action) && actions.includes(action.at(-1)!.toLowerCase());
    return takesAnyKey ? 'any key' : isAlias ? [] : action === ',' ? 'comma' : action;
  });
  return [...new Set(names)];
}
