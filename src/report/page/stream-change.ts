import type { Finding } from '../../messages/finding.js';
import { counted } from '../../messages/plural.js';
import { hasRemark } from '../../ndjson/diff/diff.js';
import { type Markup, markup } from '../markup.js';
import { isTooLarge, plainCells } from '../picture/cells.js';
import { markDifferences, type Side } from '../picture/marks.js';
import { TOO_LARGE } from './picture.js';
import type { Drawn } from './shell.js';
import { foldedRows, markedText, SIDE_HEADINGS } from './text-change.js';

/** A golden's findings, by event and then by field. */
export function streamChange(golden: string, findings: readonly Finding[]): Drawn {
  const caption = markup`Golden <code>${golden}</code>`;
  if (!findings[0]!.rule.startsWith('diff/')) {
    const lines = findings.map(({ line, message }) =>
      line === undefined ? message : `Line ${line}: ${message}`,
    );
    const body = markup`<div class="spelling"><p>${caption}</p><pre>${lines.join('\n')}</pre></div>`;
    return { tag: findings[0]!.rule.replace('/', ' '), body };
  }
  const rows = findings.map((finding, at) => {
    const { line, event } = findings[at - 1] ?? {};
    const heading = markup`<tr><th colspan="3" scope="colgroup"><i>line ${finding.line}</i> ${finding.event ?? 'event'}</th></tr>`;
    return [(finding.line !== line || finding.event !== event) && heading, row(finding)];
  });
  const rest = rows.slice(FIRST_SHOWN);
  const body = markup`<table><caption>${caption}</caption>
    <thead><tr><th scope="col" class="field">Field</th>${SIDE_HEADINGS}</tr></thead>
    <tbody>${rows.slice(0, FIRST_SHOWN)}</tbody>
    ${rest.length > 0 && foldedRows(counted(rest.length, 'more difference'), 3, rest)}</table>`;
  return { tag: counted(findings.length, 'difference'), body };
}

export function writtenLines(lines: readonly string[]): Markup | false {
  return (
    lines.length > 0 &&
    markup`<details class="others"${lines.length <= 10 && markup` open`}><summary>Accepting writes ${counted(lines.length, 'line')}</summary>
      <div class="spelling"><pre>${lines.join('\n')}</pre></div></details>`
  );
}

/** The others are folded, so that one golden does not bury the changes behind it. */
const FIRST_SHOWN = 100;

function row(finding: Finding): Markup {
  const { rule, path, expected, seen, message } = finding;
  const subject = path ?? markup`<i>${rule.slice('diff/'.length).replace('-', ' ')}</i>`;
  const across = (content: Markup): Markup =>
    markup`<tr><td>${subject}</td><td colspan="2">${content}</td></tr>`;
  if (isTooLarge(expected ?? '') || isTooLarge(seen ?? '')) return across(TOO_LARGE);
  // Values that are alike do not show what is wrong, but the message says it.
  if (expected === seen) return across(markup`${message}`);

  const cells = { expected: plainCells(expected ?? ''), actual: plainCells(seen ?? '') };
  const marks = expected && seen ? markDifferences(cells.expected, cells.actual) : undefined;
  const cell = (side: Side): Markup =>
    cells[side].length > 0
      ? markup`<td class="${side}">${markedText(cells[side], marks?.[side] ?? [])}</td>`
      : markup`<td><i>absent</i></td>`;
  return markup`<tr><td>${subject}</td>${cell('expected')}${cell('actual')}</tr>
    ${hasRemark(finding) && markup`<tr><td></td><td colspan="2"><i>${message}</i></td></tr>`}`;
}
