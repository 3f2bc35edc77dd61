import type { Finding } from '../../messages/finding.js';

/** Collects findings in bounded memory: repeats fold into the first, and those past the cap are only counted. */
export class FindingList {
  readonly #kept = new Map<string, Finding>();
  readonly #counts = { error: 0, warning: 0, note: 0 };
  #omitted = 0;

  constructor(
    private readonly cap: number,
    /** Rewrites each finding that is kept. */
    private readonly prepare: (finding: Finding) => Finding = (finding) => finding,
  ) {}

  /** Findings with one `source`, such as the envelope, fold across events. Others fold only within an event. */
  add(finding: Finding, source?: string): void {
    const { rule, event, path, expected, severity, count = 1 } = finding;
    // Malformed lines fold only if their text is the same. Wrong values of one field fold whatever they are.
    const detail = rule === 'stream/malformed' ? finding.seen : expected;
    const key = JSON.stringify([rule, source ? [source] : event, path?.replaceAll(/\[\d+\]/g, '[]'), detail]);
    const first = this.#kept.get(key);
    if (first && source && first.event !== event) delete first.event;
    if (first) first.count = (first.count ?? 1) + count;
    // Each severity has its own cap, so that warnings never crowd an error out.
    else if (this.#counts[severity]++ < this.cap) this.#kept.set(key, { ...this.prepare(finding) });
    else this.#omitted += count;
  }

  /** In order of line, then those about the whole stream. */
  toArray(): Finding[] {
    const findings = [...this.#kept.values()].sort(
      (a, b) => (a.line ?? Infinity) - (b.line ?? Infinity) || 0,
    );
    if (this.#omitted === 0) return findings;
    const message = `${this.#omitted} more left out, past the cap of ${this.cap}.`;
    return [...findings, { rule: 'check/capped', severity: 'note', message }];
  }
}
