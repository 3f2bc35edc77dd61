import type { Place } from './input-error.js';

/** Describes one thing that a check or a comparison found. */
export interface Finding extends Place {
  /** Names the rule, such as `schema/required`. These names are stable. */
  rule: string;
  /** Tells how serious the finding is. Only an error fails the run. */
  severity: 'error' | 'warning' | 'note';
  /** Says what was found, for a person to read. */
  message: string;
  /**
   * Names the event, such as `result/file_change_applied`. A fault of the envelope that several events share
   * has none.
   */
  event?: string | undefined;
  /** Names the field, such as `data.files[0].path`. */
  path?: string | undefined;
  /**
   * Shows what was expected. In a diff, it is a value as JSON text, the name of a form, or the line that an
   * event moved from.
   */
  expected?: string | undefined;
  /** Shows what was there instead, in the same way as `expected`. */
  seen?: string | undefined;
  /** Counts how often it occurred, where repeats were folded into the first. */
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
