import type { Finding, Report } from '../../messages/finding.js';
import { counted } from '../../messages/plural.js';
import type { CheckResult } from './check.js';

/** A checked stream's findings, with the verdict and what to do next. */
export function reportOf(title: string, { findings, eventCount }: CheckResult): Report {
  const errors = findings.filter((finding) => finding.severity === 'error');
  const warnings = total(findings.filter((finding) => finding.severity === 'warning'));
  if (errors.length === 0) {
    const rest = warnings > 0 ? `, with ${counted(warnings, 'warning')}` : '';
    return { title, findings, summary: `The contract holds for ${counted(eventCount, 'event')}${rest}.` };
  }
  // Editing the contract cannot fix a crash, a broken line or a secret, so it is not suggested for those.
  const isNegotiable = errors.every(({ rule }) => !/^(scenario|stream|forbid)\//.test(rule));
  const next = isNegotiable
    ? ' If the change is meant, edit the contract and bump its version.'
    : ' Fix what produced the stream.';
  const least = findings.some(({ rule }) => rule === 'check/capped') ? 'At least ' : '';
  return { title, findings, summary: `${least}${counted(total(errors), 'violation')}.${next}` };
}

function total(findings: Finding[]): number {
  return findings.reduce((sum, { count = 1 }) => sum + count, 0);
}
