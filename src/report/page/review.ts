import type { Finding } from '../../messages/finding.js';
import { counted } from '../../messages/plural.js';
import { readMap } from '../map/comparison.js';
import { type Markup, markup } from '../markup.js';
import { frameChange } from './frame-change.js';
import { mapChange, mapEntry } from './map.js';
import { type Entry, writePage } from './shell.js';
import { streamChange } from './stream-change.js';

/** One failed snapshot, golden or exploration. Paths are relative, since the page may be published. */
export type Change = {
  file: string;
  name: string;
  /** The command that accepts the change. There is none for a broken stream, or for the explorer's findings. */
  accept: string | undefined;
} & (
  | { expected: string | undefined; actual: string }
  | { golden: string; findings: Finding[] }
  | { headlines: string[]; outline: string }
);

export function reviewPage(changes: readonly Change[], acceptAll: string): string {
  return writePage('review', {
    title: 'Review',
    summary: summarize(changes),
    entries: changes.map(toEntry),
    controls: markup`<label id="blend" hidden>Expected <input type="range" min="0" max="100" value="50" aria-label="Blend of expected and actual"> Actual</label>
      <button id="overlay" type="button" aria-pressed="false">Overlay</button>
      <button id="marks" type="button" aria-pressed="true">Marks</button>`,
    lead: changes.filter(({ accept }) => accept).length > 1 && command('Accept all', acceptAll),
    keys: [
      ['o', 'overlay'],
      ['m', 'marks'],
      ['c', 'copy command'],
    ],
  });
}

/** Such as `3 frames, 1 map and 1 golden`. */
export function summarize(changes: readonly Change[]): string {
  const goldens = changes.filter((change) => 'golden' in change).length;
  const maps = changes.filter(
    (change) => 'outline' in change || ('actual' in change && readMap(change.actual)),
  ).length;
  const frames = changes.length - maps - goldens;
  return [
    frames && counted(frames, 'frame'),
    maps && counted(maps, 'map'),
    goldens && counted(goldens, 'golden'),
  ]
    .filter(Boolean)
    .join(', ')
    .replace(/, (?!.*, )/, ' and ');
}

function toEntry(change: Change): Entry {
  if ('outline' in change) {
    const { file, name, headlines, outline } = change;
    const { tag, body } = mapEntry(outline) ?? frameChange(undefined, outline);
    const findings = markup`<div class="spelling"><p>The test's error has a test to paste for each finding.</p><pre>${headlines.join('\n')}</pre></div>`;
    return { file, name, tag, body: [findings, body] };
  }
  const { tag, body } =
    'golden' in change
      ? streamChange(change.golden, change.findings)
      : (mapChange(change.expected, change.actual) ?? frameChange(change.expected, change.actual));
  const next = change.accept
    ? command('Accept', change.accept)
    : markup`<p class="command">Nothing was compared. Fix what produced the stream.</p>`;
  return { file: change.file, name: change.name, tag, body: [body, next] };
}

function command(label: string, text: string): Markup {
  return markup`<p class="command"><span>${label}</span> <code>${text}</code> <button type="button" class="copy">Copy</button></p>`;
}
