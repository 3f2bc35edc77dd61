import { existsSync, readFileSync } from 'node:fs';
import type { Finding, Report } from '../../messages/finding.js';

/** Whether `file` holds `wanted`, whatever its line ends. `remedy` is the command that writes it. */
export function checkDrift(file: string, wanted: string, remedy: string): Report {
  const failure = (rule: string, details: Omit<Finding, 'rule' | 'severity'>): Report => ({
    title: file,
    findings: [{ rule, severity: 'error', file, ...details }],
    summary: `Run \`${remedy}\` and commit the result.`,
  });
  if (!existsSync(file)) return failure('generated/missing', { message: 'The file has not been generated.' });
  const [have, want] = [new TextDecoder().decode(readFileSync(file)), wanted].map((text) =>
    text.replace(/[\r\n]+$/, '').split(/\r?\n/),
  ) as [string[], string[]];
  const at = (have.length > want.length ? have : want).findIndex((_, index) => have[index] !== want[index]);
  if (at === -1) return { title: file, findings: [], summary: 'Up to date.' };
  const [seen, expected] = [have[at] ?? '(the end of the file)', want[at] ?? '(the end of the file)'];
  const message = `The file has drifted from the contract, starting here.\n- ${seen}\n+ ${expected}`;
  return failure('generated/drift', { line: at + 1, message, expected, seen });
}
