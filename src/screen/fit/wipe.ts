/** An installed Ink, or its fork. */
export interface InkRelease {
  name: string;
  version: string;
}

/**
 * Whether this Ink repaints a live area of this height by clearing the screen and the scrollback.
 * Up to version 6, and in the fork, it does once the area fills the terminal. Version 7 does once the area is
 * taller than that, and version 8 leaves the scrollback alone.
 */
export function wipesScrollback({ name, version }: InkRelease, height: number, rows: number): boolean {
  const major = name === 'ink' ? Number.parseInt(version) : 6;
  return major < 7 ? height >= rows : major === 7 && height > rows;
}
