import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { append } from '../../json/lists.js';
import { counted } from '../../messages/plural.js';
import { type Content, Markup, markup } from '../markup.js';
import { stylesheet } from './styles/stylesheet.js';

export interface Page {
  title: string;
  summary: string;
  entries: readonly Entry[];
  /** Further controls for the top bar. */
  controls?: Content;
  /** Stands above the entries. */
  lead?: Content;
  /** Keys besides those that every page has, with what each does. */
  keys?: readonly [string, string][];
}

export interface Entry {
  /** Entries are listed under their file. */
  file: string;
  name: string;
  /** A word or two, such as `styles only`. */
  tag?: string | undefined;
  body: Content;
}

/** What is drawn of a frame, a map or a change. */
export type Drawn = Pick<Entry, 'tag' | 'body'>;

/** One HTML document with a list, a filter, keys and themes. Its policy lets it load nothing and run only its own script. */
export function writePage(kind: 'review' | 'gallery', page: Page): string {
  // The path leads to the built script from both the source and the built code.
  const script = readFileSync(new URL('../../../dist/report/page/client.js', import.meta.url), 'utf8');
  const hash = createHash('sha256').update(script).digest('base64');
  const files = new Map<string, [Entry, string][]>();
  page.entries.forEach((entry, at) => append(files, entry.file, [entry, `entry-${at + 1}`]));
  const keys = [
    ['j k', 'next, previous'],
    ['← →', 'step'],
    ...(page.keys ?? []),
    ['/', 'filter'],
    ['Esc', 'clear filter'],
    ['t', 'theme'],
  ];

  return `${
    markup`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
    <title>${page.title}: ${page.summary}</title>
    <style>${new Markup(stylesheet)}</style></head>
    <body class="${kind}">
    <header>
      <h1><b>inkproof</b> ${page.title}</h1>
      <p id="summary">${page.summary}</p><p id="status" role="status"></p>
      <input id="filter" type="search" placeholder="Filter by test, file or text" aria-label="Filter">
      ${page.controls}
      <button id="theme" type="button" aria-pressed="false">Dark theme</button>
    </header>
    <nav aria-label="Contents">
      <div>${Array.from(files, ([file, entries]) => listFile(file, entries))}</div>
      <dl>${keys.map(([names, action]) => markup`<dt>${names!.split(' ').map((name) => markup`<kbd>${name}</kbd>`)}</dt><dd>${action}</dd>`)}</dl>
    </nav>
    <main>
      ${page.lead}
      <p id="nothing" hidden>Nothing matches the filter.</p>
      ${[...files.values()].flat().map(([entry, id]) => article(entry, id))}
    </main>
    <script type="module">${new Markup(script)}</script></body></html>`.source
  }\n`;
}

export interface Step {
  title: string;
  /** The first step whose frame differs is shown first. */
  note?: 'added' | 'removed' | 'changed' | 'renamed' | undefined;
  body: Content;
}

/** A storyboard: a button for each step, and one step in view. A single frame needs neither. */
export function stepper(steps: readonly Step[]): Content {
  if (steps.length === 1 && steps[0]!.title === '') return steps[0]!.body;
  const noted = steps.filter(({ note }) => note);
  const first = steps.indexOf(noted.find(({ note }) => note !== 'renamed') ?? noted[0] ?? steps[0]!);
  // Steps have the numbers that they have in the actual storyboard.
  let count = 0;
  const buttons = steps.map(
    (
      { title, note },
      at,
    ) => markup`<button type="button" aria-pressed="${String(at === first)}" tabindex="${at === first ? 0 : -1}">
      <i>${note === 'removed' ? '−' : ++count}</i> ${title}${note && markup` <em class="${note}">${note}</em>`}</button>`,
  );
  return markup`<div class="board"><div class="steps" role="group" aria-label="Steps">${buttons}</div>
    ${steps.map(({ body }, at) => markup`<div class="step"${at !== first && markup` hidden`}>${body}</div>`)}</div>`;
}

const KINDS = ['frame', 'map', 'snapshot', 'golden'] as const;
export type Kind = (typeof KINDS)[number];

/** Such as `3 frames, 1 map and 1 golden`. */
export function countKinds(kinds: readonly Kind[]): string {
  return KINDS.flatMap((kind) => {
    const { length } = kinds.filter((one) => one === kind);
    return length > 0 ? counted(length, kind) : [];
  })
    .join(', ')
    .replace(/, (?!.*, )/, ' and ');
}

function listFile(file: string, entries: [Entry, string][]): Markup {
  const links = entries.map(([{ name }, id]) => markup`<a href="#${id}" tabindex="-1">${name}</a>`);
  const slash = file.lastIndexOf('/') + 1;
  return markup`<section><p title="${file}">${file.slice(slash)}</p>${links}</section>`;
}

function article({ file, name, tag, body }: Entry, id: string): Markup {
  return markup`<article id="${id}" tabindex="-1" aria-labelledby="${id}-name">
    <div class="heading"><h2 id="${id}-name">${name}</h2> ${tag && markup`<span class="tag">${tag}</span>`} <p>${file}</p></div>
    ${body}</article>`;
}
