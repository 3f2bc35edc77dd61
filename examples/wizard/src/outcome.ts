export const exitCodes = {
  write_failed: 1,
  invalid_input: 2,
  files_exist: 3,
  agent_failed: 4,
  cancelled: 130,
} as const;

export interface Failure {
  ok: false;
  code: keyof typeof exitCodes;
  reason: string;
}

export type Outcome = { ok: true; files: string[] } | Failure;

export const cancelled: Failure = { ok: false, code: 'cancelled', reason: 'Cancelled. No files were kept.' };

export function exitCodeOf(outcome: Outcome): number {
  return outcome.ok ? 0 : exitCodes[outcome.code];
}
