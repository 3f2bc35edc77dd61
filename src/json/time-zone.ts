/** Whether `Date.parse` reads this text alike on every host. Any other time, it reads in the host's own zone. */
export function namesItsZone(time: string): boolean {
  return /^[\d-]+$|Z$|GMT|UTC|\b[ECMP][SD]T\b|:\d\d(\.\d+)? ?[+-]\d/i.test(time);
}
