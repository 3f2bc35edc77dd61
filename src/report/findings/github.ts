import type { Finding, Report } from '../../messages/finding.js';
import type { Place } from '../../messages/input-error.js';
import { visible } from '../../messages/visible.js';
import { explain, isInFile } from './text.js';

/** GitHub Actions workflow commands: one annotation for each finding, then a line of log for each report. */
export function formatGithub(reports: readonly Report[]): string {
  const lines = reports.flatMap(({ title, findings, summary }) => [
    ...findings.map((finding) => annotate(finding, title)),
    // The runner obeys a line that starts with "::", and "##[" anywhere in one.
    `inkproof: ${visible(`${title}: ${summary}`).replaceAll('\n', ' ').replaceAll('##[', '## [')}`,
  ]);
  return lines.map((line) => `${line}\n`).join('');
}

const commands = { error: 'error', warning: 'warning', note: 'notice' };

/** `definedAt` is the place in the contract, for a finding about output that is in no file. */
function annotate(finding: Finding & { definedAt?: Place }, report: string): string {
  const { event, rule, severity } = finding;
  const { file, line, column }: Place = isInFile(finding) ? finding : (finding.definedAt ?? {});
  const place = file === undefined ? {} : { file, line, col: column };
  const properties = Object.entries({ ...place, title: event ? `${rule} in ${event}` : rule })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${escape(String(value)).replaceAll(':', '%3A').replaceAll(',', '%2C')}`);
  const subject =
    isInFile(finding) || finding.line === undefined ? report : `${report}, line ${finding.line}`;
  return `::${commands[severity]} ${properties.join(',')}::${escape(`${explain(finding)}\n${subject}`)}`;
}

function escape(text: string): string {
  return visible(text).replaceAll('%', '%25').replaceAll('\n', '%0A');
}
