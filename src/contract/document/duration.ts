const units: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

export const durationPattern = /^(?=[\d.]*[1-9])(\d+(?:\.\d+)?)(ms|s|m|h)$/;

/** A duration from a valid contract, such as `30s` or a plain number, in milliseconds. */
export function toMilliseconds(duration: string | number): number {
  if (typeof duration === 'number') return duration;
  const [, amount, unit] = durationPattern.exec(duration)!;
  return Number(amount) * units[unit!]!;
}
