import type { ExactNumber } from '../../json/value.js';

/**
 * Whether `value` is a whole number of `step`s. Both count as the decimals that they are written as,
 * so 19.99 is a multiple of 0.01, though not in binary.
 */
export function isMultiple(value: number | ExactNumber, step: number): boolean {
  if (Number.isSafeInteger(value) && Number.isSafeInteger(step)) return (value as number) % step === 0;
  const [dividend, divisor] = [decimalOf(value.toString()), decimalOf(String(step))];
  if (!dividend || !divisor) return false;
  if (dividend.digits === 0n) return true;
  const shift = dividend.exponent - divisor.exponent;
  // A double's 17 digits hold fewer than 64 twos or fives, so further tens change nothing.
  return shift >= 0 && (dividend.digits * 10n ** BigInt(Math.min(shift, 64))) % divisor.digits === 0n;
}

/** The size of a finite number, as digits that do not end in 0 and a power of ten. */
function decimalOf(text: string): { digits: bigint; exponent: number } | undefined {
  const [, whole, fraction = '', power = '0'] = /^-?(\d+)(?:\.(\d+))?(?:e([-+]?\d+))?$/i.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const all = whole + fraction;
  let end = all.length;
  while (all[end - 1] === '0') end--;
  return { digits: BigInt(all.slice(0, end)), exponent: Number(power) + whole.length - end };
}
