// A snapshot's key is its test's full name, any hint, and a number.

/** The key for a reader, who needs no number on a test's first snapshot. */
export function nameOfKey(key: string): string {
  return key.replace(/ (\d+)$/, (_, count) => (count === '1' ? '' : ` (snapshot ${count})`));
}

export function withoutNumber(key: string): string {
  return key.replace(/ \d+$/, '');
}
