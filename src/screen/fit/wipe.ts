/** An installed Ink, or its fork. */
export interface InkRelease {
  name: string;
  version: string;
}

/**
 * Whether this Ink repaints a live area of this height by clearing the screen and the scrollback.
 * Up to version 6, and in the fork, it does once the area fills the terminal. Version 7 does once the area is
 * taller than that, or as the app exits. Version 8 leaves the scrollback alone.
 */
export function wipesScrollback(
  { name, version }: InkRelease,
  height: number,
  rows: number,
  hasExited = false,
): boolean {
  const major = name === 'ink' ? Number.parseInt(version) : 6;
  if (major > 7) return false;
  return major < 7 || hasExited ? height >= rows : height > rows;
}
