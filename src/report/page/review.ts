import type { Finding } from '../../messages/finding.js';
import { counted } from '../../messages/plural.js';
import { type Markup, markup } from '../markup.js';
import { frameChange } from './frame-change.js';
import { type Entry, writePage } from './shell.js';
import { streamChange } from './stream-change.js';

/** One failed snapshot or golden. Paths are relative, since the page may be published. */
export type Change = {
  file: string;
  name: string;
  /** The command that accepts the change. There is none for a broken stream. */
  accept: string | undefined;
} & ({ expected: string | undefined; actual: string } | { golden: string; findings: Finding[] });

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

/** Such as `3 frames and 1 golden`. */
export function summarize(changes: readonly Change[]): string {
  const goldens = changes.filter((change) => 'golden' in change).length;
  const frames = changes.length - goldens;
  return [frames && counted(frames, 'frame'), goldens && counted(goldens, 'golden')]
    .filter(Boolean)
    .join(' and ');
}

function toEntry(change: Change): Entry {
  const { tag, body } =
    'golden' in change
      ? streamChange(change.golden, change.findings)
      : frameChange(change.expected, change.actual);
  const next = change.accept
    ? command('Accept', change.accept)
    : markup`<p class="command">Nothing was compared. Fix what produced the stream.</p>`;
  return { file: change.file, name: change.name, tag, body: [body, next] };
}

function command(label: string, text: string): Markup {
  return markup`<p class="command"><span>${label}</span> <code>${text}</code> <button type="button" class="copy">Copy</button></p>`;
}
