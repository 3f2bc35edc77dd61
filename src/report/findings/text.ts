import type { Finding, Report } from '../../messages/finding.js';
import { visible } from '../../messages/visible.js';

export function formatText(reports: readonly Report[]): string {
  return reports.map(formatReport).join('\n');
}

/** One finding, indented, with its message under its heading. The file is left out if `title` names it. */
export function formatFinding(finding: Finding, title: string): string {
  const place = placeOf(finding, title);
  const severity = finding.severity === 'error' ? '' : `(${finding.severity})`;
  const heading = [place, finding.event, finding.rule, severity].filter(Boolean).join('  ');
  const indent = ' '.repeat(place.startsWith('line ') ? place.length + 4 : 4);
  const body = visible(explain(finding)).replaceAll(/^(?=.)/gm, indent);
  return `  ${visible(heading).replaceAll('\n', '\\n')}\n${body}`;
}

/** The message, with how often it recurred. */
export function explain({ message, count = 1 }: Finding): string {
  return count > 1 ? `${message} (${count} times; this is the first)` : message;
}

/** A name in angle brackets, such as `<stdin>`, is no file. */
export function isInFile({ file }: Finding): boolean {
  return file !== undefined && !/^<.*>$/.test(file);
}

export function placeOf(finding: Finding, title: string): string {
  const { file = '', line } = finding;
  if (!isInFile(finding) || title.split(' › ').at(-1) === file)
    return line === undefined ? '' : `line ${line}`;
  return line === undefined ? file : `${file}:${line}`;
}

function formatReport({ title, findings, summary }: Report): string {
  if (findings.length === 0) return `${visible(title)}\n  ${visible(summary)}\n`;
  const body = findings.map((finding) => formatFinding(finding, title));
  return `${[visible(title), ...body, visible(summary)].join('\n\n')}\n`;
}
