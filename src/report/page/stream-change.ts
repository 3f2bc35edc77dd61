import type { Finding } from '../../messages/finding.js';
import { counted } from '../../messages/plural.js';
import { excerptsAround } from '../../ndjson/diff/diff.js';
import { type Content, type Markup, markup } from '../markup.js';
import type { Entry } from './shell.js';

/** A golden's findings, by event and then by field. */
export function streamChange(golden: string, findings: readonly Finding[]): Pick<Entry, 'tag' | 'body'> {
  const caption = markup`Golden <code>${golden}</code>`;
  if (!findings[0]!.rule.startsWith('diff/')) {
    const [{ rule, line, message }] = findings as [Finding];
    const place = line === undefined ? '' : `Line ${line}: `;
    const body = markup`<div class="spelling"><p>${caption}</p><pre>${place}${message}</pre></div>`;
    return { tag: rule.replace('/', ' '), body };
  }
  const rows = findings.map((finding, at) => {
    const { line, event } = findings[at - 1] ?? {};
    const heading = markup`<tr><th colspan="3" scope="colgroup"><i>line ${finding.line}</i> ${finding.event ?? 'event'}</th></tr>`;
    return [(finding.line !== line || finding.event !== event) && heading, row(finding)];
  });
  const rest =
    findings.length >= MOST_FINDINGS && `. Only the first ${MOST_FINDINGS} differences are listed.`;
  const body = markup`<table><caption>${caption}${rest}</caption>
    <thead><tr><th scope="col">Field</th><th scope="col" class="expected">− Expected</th><th scope="col" class="actual">+ Actual</th></tr></thead>
    <tbody>${rows}</tbody></table>`;
  return { tag: counted(findings.length, 'difference'), body };
}

/** The most findings that a test hands to reporters. */
const MOST_FINDINGS = 100;
const LONGEST_VALUE = 600;

function row({ rule, path, expected, seen }: Finding): Markup {
  const [before, after] = excerptsAround(expected ?? '', seen ?? '', LONGEST_VALUE);
  const cell = (side: string, text: string, other: string): Markup =>
    text ? markup`<td class="${side}">${markDifference(text, other)}</td>` : markup`<td><i>absent</i></td>`;
  const subject = path ?? markup`<i>${rule.slice('diff/'.length).replace('-', ' ')}</i>`;
  return markup`<tr><td>${subject}</td>${cell('expected', before, after)}${cell('actual', after, before)}</tr>`;
}

/** Marks what lies between the words that the two start with and those that they end with. */
function markDifference(text: string, other: string): Content {
  const wordsOf = (one: string): string[] => one.match(/[\p{L}\p{N}]+|[^]/gu) ?? [];
  const [ours, theirs] = [wordsOf(text), wordsOf(other)];
  const most = Math.min(ours.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < most && ours[start] === theirs[start]) start++;
  while (start + end < most && ours.at(-1 - end) === theirs.at(-1 - end)) end++;
  const middle = ours.slice(start, ours.length - end);
  return [
    ours.slice(0, start),
    middle.length > 0 && markup`<mark>${middle}</mark>`,
    ours.slice(ours.length - end),
  ];
}
