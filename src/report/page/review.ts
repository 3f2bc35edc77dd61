import type { Finding } from '../../messages/finding.js';
import { readMap } from '../map/comparison.js';
import { type Markup, markup } from '../markup.js';
import type { Part } from '../picture/parts.js';
import { frameChange } from './frame-change.js';
import { mapEntry } from './map.js';
import { countKinds, type Entry, type Kind, writePage } from './shell.js';
import { snapshotChange } from './snapshot-change.js';
import { streamChange, writtenLines } from './stream-change.js';

/** One failed snapshot, golden or exploration. Paths are relative, since the page may be published. */
export type Change = {
  file: string;
  name: string;
  /** The command that accepts the change. There is none for a broken stream, or for the explorer's findings. */
  accept: string | undefined;
  /** A sentence that is shown on the change's card. */
  note?: string | undefined;
} & ({ parts: Part[] } | GoldenChange | { headlines: string[]; outline: string });

interface GoldenChange {
  golden: string;
  findings: Finding[];
  /** The lines that accepting writes. They may have a placeholder where a finding shows the run's own value. */
  newLines?: string[] | undefined;
}

export function reviewPage(changes: readonly Change[], acceptAll: string): string {
  return writePage('review', {
    title: 'Review',
    summary: summarize(changes),
    entries: changes.map(toEntry),
    controls: markup`<label id="blend" hidden>Expected <input type="range" min="0" max="100" value="85" aria-label="Blend of expected and actual"> Actual</label>
      <button id="overlay" type="button" aria-pressed="false">Overlay</button>
      <button id="marks" type="button" aria-pressed="true">Marks</button>`,
    lead: changes.filter(({ accept }) => accept).length > 1 && command('Accept all', acceptAll),
    keys: [
      ['o f', 'overlay, flip it'],
      ['m', 'marks'],
      ['c', 'copy command'],
    ],
  });
}

/** Such as `3 frames, 1 map and 1 golden`. */
export function summarize(changes: readonly Change[]): string {
  return countKinds(changes.map(kindOf));
}

function kindOf(change: Change): Kind {
  if ('golden' in change) return 'golden';
  if ('outline' in change) return 'map';
  const frames = change.parts.filter(({ isFrame }) => isFrame);
  if (frames.length === 0) return 'snapshot';
  return frames.every(({ expected, actual }) => readMap(actual ?? expected ?? '')) ? 'map' : 'frame';
}

function toEntry(change: Change): Entry {
  const note = change.note && markup`<p class="note">${change.note}</p>`;
  if ('outline' in change) {
    const { file, name, headlines, outline } = change;
    const { tag, body } = mapEntry(outline) ?? frameChange(undefined, outline);
    const findings = markup`<div class="spelling"><p>The test's error has a test to paste for each finding.</p><pre>${headlines.join('\n')}</pre></div>`;
    return { file, name, tag, body: [findings, body, note] };
  }
  const { tag, body } =
    'golden' in change ? streamChange(change.golden, change.findings) : snapshotChange(change.parts);
  const isBroken = 'golden' in change && change.findings[0]!.rule.startsWith('stream/');
  const next = change.accept
    ? command('Accept', change.accept)
    : isBroken && markup`<p class="command">Nothing was compared. Fix what produced the stream.</p>`;
  const written = 'golden' in change && change.accept && writtenLines(change.newLines ?? []);
  return { file: change.file, name: change.name, tag, body: [body, written, note, next] };
}

function command(label: string, text: string): Markup {
  return markup`<p class="command"><span>${label}</span> <code>${text}</code> <button type="button" class="copy">Copy</button></p>`;
}
