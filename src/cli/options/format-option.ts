import { Option } from 'commander';
import { hasErrors, type Report } from '../../messages/finding.js';
import { type Format, formatReports, formats } from '../../report/findings/formats.js';

/** `--format`, for every command that reports findings. */
export function formatOption(): Option {
  return new Option('--format <format>', 'how to print findings').choices(formats).default('text');
}

/** Prints to standard output, and sets exit status 1 if any finding is an error. */
export function printReports(reports: readonly Report[], format: Format): void {
  if (reports.some((report) => hasErrors(report.findings))) process.exitCode = 1;
  process.stdout.write(formatReports(reports, format));
}
