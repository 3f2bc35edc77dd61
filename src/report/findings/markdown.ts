import { type Finding, hasErrors, type Report } from '../../messages/finding.js';
import { escapeMarkdown } from '../../messages/visible.js';
import { explain, placeOf } from './text.js';

/** A section for each report, with a table of its findings: made for a job summary or a comment. */
export function formatMarkdown(reports: readonly Report[]): string {
  return reports.map(section).join('\n');
}

function section({ title, findings, summary }: Report): string {
  const blocks = [`### ${hasErrors(findings) ? '❌' : '✅'} ${escapeMarkdown(title)}`];
  if (findings.length > 0) {
    const head = ['| Severity | Where | Event | Rule | Finding |', '|---|---|---|---|---|'];
    blocks.push([...head, ...findings.map((finding) => row(finding, title))].join('\n'));
  }
  return `${[...blocks, escapeMarkdown(summary)].join('\n\n')}\n`;
}

function row(finding: Finding, title: string): string {
  const cells = [
    finding.severity,
    placeOf(finding, title),
    finding.event ?? '',
    finding.rule,
    explain(finding),
  ];
  return `| ${cells.map(escapeMarkdown).join(' | ')} |`;
}
