import { type Finding, hasErrors, type Report } from '../../messages/finding.js';
import { counted } from '../../messages/plural.js';
import type { CheckResult } from '../check/checker.js';
import { reportOf } from '../check/verdict.js';
import type { KnownViolation } from '../document/document.js';
import { locateInContract } from '../document/load.js';
import type { Subject } from './subject.js';

/** A run's report, in which each known violation is a note, and each one that did not occur is an error. */
export function reportWithKnown(subject: Subject, title: string, result: CheckResult): Report {
  const { known = [] } = subject.scenario;
  const covered = pair(known, result.findings);
  const findings = result.findings.map((finding): Finding => {
    const entry = covered.get(finding);
    if (entry)
      return { ...finding, severity: 'note', message: `${finding.message} Known: ${entry.reason.trim()}` };
    const taken = known.findIndex((one) => names(one, finding));
    if (taken < 0) return finding;
    const advice = `known[${taken}] covers one violation, and this is another. An entry can name its event and path.`;
    return { ...finding, message: `${finding.message} ${advice}` };
  });
  const report = reportOf(title, { ...result, findings });
  const used = new Set(covered.values());
  const gone = known.filter((entry) => !used.has(entry)).map((entry) => reportGone(subject, entry));
  if (hasErrors(findings)) {
    // A run that broke off, or whose findings were capped, can't show that a violation is gone.
    const isPartial = findings.some(({ rule }) => /^(scenario\/|check\/capped)/.test(rule));
    return isPartial ? report : { ...report, findings: [...findings, ...gone] };
  }
  if (gone.length > 0) {
    const summary = `${counted(gone.length, 'known violation')} did not occur. Remove what is fixed from known.`;
    return { title, findings: [...findings, ...gone], summary };
  }
  if (covered.size === 0) return report;
  return {
    ...report,
    summary: `${report.summary.slice(0, -1)}, apart from ${counted(covered.size, 'known violation')}.`,
  };
}

/** Each entry covers one finding, so that it can't hide a second fault under the same rule. */
function pair(known: readonly KnownViolation[], findings: readonly Finding[]): Map<Finding, KnownViolation> {
  const detail = ({ event, path }: KnownViolation): number =>
    Number(event !== undefined) + Number(path !== undefined);
  const covered = new Map<Finding, KnownViolation>();
  for (const entry of known.toSorted((a, b) => detail(b) - detail(a))) {
    const finding = findings.find((one) => names(entry, one) && !covered.has(one));
    if (finding) covered.set(finding, entry);
  }
  return covered;
}

function names({ rule, event, path }: KnownViolation, finding: Finding): boolean {
  // Repeats at other places in an array fold into one finding, so the index is no part of its name.
  const field = (text = ''): string => text.replaceAll(/\[(\d+|\*)\]/g, '[]');
  return (
    rule === finding.rule &&
    (event === undefined || event === finding.event) &&
    (path === undefined || field(path) === field(finding.path))
  );
}

function reportGone({ contract, name, scenario }: Subject, entry: KnownViolation): Finding {
  const { rule, event, path } = entry;
  const what = [rule, event && `in ${event}`, path && `at ${path}`].filter(Boolean).join(' ');
  return {
    rule: 'known/gone',
    severity: 'error',
    ...locateInContract(contract, ['scenarios', name, 'known', scenario.known!.indexOf(entry)]),
    message: `${what} is listed as known, but did not occur. If it is fixed, remove this entry.`,
    expected: rule,
    seen: 'none',
  };
}
