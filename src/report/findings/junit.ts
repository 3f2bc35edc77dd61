import { type Finding, hasErrors, type Report } from '../../messages/finding.js';
import { escapeXml } from '../markup.js';
import { formatFinding } from './text.js';

/** One test case for each report. Its errors are the failure, and its other findings are its output. */
export function formatJunit(reports: readonly Report[]): string {
  const failures = reports.filter((report) => hasErrors(report.findings)).length;
  const totals = `name="inkproof" tests="${reports.length}" failures="${failures}" errors="0"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...reports.flatMap(testCase),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}

function testCase({ title, findings, summary }: Report): string[] {
  const errors = findings.filter((finding) => finding.severity === 'error');
  const others = findings.filter((finding) => finding.severity !== 'error');
  const body = (some: Finding[]): string =>
    escapeXml(some.map((one) => formatFinding(one, title)).join('\n\n'));
  const lines = [`    <testcase classname="inkproof" name="${escapeXml(title)}">`];
  if (errors[0]) {
    const attributes = `type="${escapeXml(errors[0].rule)}" message="${escapeXml(summary)}"`;
    lines.push(`      <failure ${attributes}>${body(errors)}</failure>`);
  }
  if (others.length > 0) lines.push(`      <system-out>${body(others)}</system-out>`);
  return [...lines, '    </testcase>'];
}
