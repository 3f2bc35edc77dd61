import type { Place } from './input-error.js';

/** One thing that a check, a diff or a comparison of contracts found. */
export interface Finding extends Place {
  /** Stable, such as `schema/required`. */
  rule: string;
  /** Only an error fails the run. */
  severity: 'error' | 'warning' | 'note';
  message: string;
  /** The event's name, such as `result/file_change_applied`. */
  event?: string | undefined;
  /** The field, such as `data.files[0].path`. */
  path?: string | undefined;
  expected?: string | undefined;
  seen?: string | undefined;
  /** How many times it occurred, where repeats were folded into the first. */
  count?: number | undefined;
}

/** The findings about one subject: a scenario, a recorded stream or a pair of contracts. */
export interface Report {
  /** Such as `contracts/wizard.contract.yaml › happy-path`. */
  title: string;
  findings: Finding[];
  /** The verdict and what to do next, in a sentence or two. */
  summary: string;
}

export function hasErrors(findings: readonly Finding[]): boolean {
  return findings.some((finding) => finding.severity === 'error');
}
