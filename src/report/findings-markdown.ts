import { type Finding, hasErrors, type Report } from '../ndjson/finding.js';
import { explain, placeOf, visible } from './findings-text.js';

/** A section for each report, with a table of its findings: made for a job summary or a comment. */
export function formatMarkdown(reports: readonly Report[]): string {
  return reports.map(section).join('\n');
}

function section({ title, findings, summary }: Report): string {
  const blocks = [`### ${hasErrors(findings) ? '❌' : '✅'} ${escape(title)}`];
  if (findings.length > 0) {
    const head = ['| Severity | Where | Event | Rule | Finding |', '|---|---|---|---|---|'];
    blocks.push([...head, ...findings.map((finding) => row(finding, title))].join('\n'));
  }
  return `${[...blocks, escape(summary)].join('\n\n')}\n`;
}

function row(finding: Finding, title: string): string {
  const cells = [
    finding.severity,
    placeOf(finding, title),
    finding.event ?? '',
    finding.rule,
    explain(finding),
  ];
  return `| ${cells.map(escape).join(' | ')} |`;
}

function escape(text: string): string {
  // An underscore inside a word starts no emphasis, and most event names have one.
  const markup = /[\\`*[\]<>|&~$#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
  return visible(text).replaceAll(markup, '\\$&').replaceAll('\n', '<br>');
}
