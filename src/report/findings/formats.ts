import { hasErrors, type Report } from '../../messages/finding.js';
import { formatGithub } from './github.js';
import { formatJunit } from './junit.js';
import { formatMarkdown } from './markdown.js';
import { formatText } from './text.js';

/** The whole output of a command, with its final newline. */
export function formatReports(reports: readonly Report[], format: Format = 'text'): string {
  return formatters[format](reports);
}

const formatters = {
  text: formatText,
  json: formatJson,
  github: formatGithub,
  junit: formatJunit,
  markdown: formatMarkdown,
};

export type Format = keyof typeof formatters;
export const formats: readonly string[] = Object.keys(formatters);

function formatJson(reports: readonly Report[]): string {
  const findings = reports.flatMap(({ title, findings }) =>
    findings.map((one) => ({ ...one, report: title })),
  );
  const verdicts = reports.map(({ title, summary, findings }) => ({
    title,
    ok: !hasErrors(findings),
    summary,
  }));
  return `${JSON.stringify({ ok: !hasErrors(findings), findings, reports: verdicts }, null, 2)}\n`;
}
