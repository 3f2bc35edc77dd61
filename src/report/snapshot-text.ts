/** The frame in one of vitest's snapshots: a string, which stands in quotes with nothing escaped. */
export function unquote(snapshot: string): string | undefined {
  return snapshot.length > 1 && snapshot.startsWith('"') && snapshot.endsWith('"')
    ? snapshot.slice(1, -1)
    : undefined;
}

/** A snapshot's key is its test's name and a count, which says nothing for the first. */
export function nameOfKey(key: string): string {
  return key.replace(/ (\d+)$/, (_, count) => (count === '1' ? '' : ` (snapshot ${count})`));
}

/** Whether the text is how vitest prints a value other than a string. */
export function isPrintedValue(snapshot: string): boolean {
  return /^(?:(?:\w+ )?[[{](?:\n[^]*\n)?[\]}]|\[\w*(?:Error|Function)\b[^]*\]|-?[\d.]+n?|true|false|null|undefined|NaN)$/.test(
    snapshot,
  );
}

/** The strings of several lines in a printed array or object, as the steps of a storyboard. */
export function framesWithin(snapshot: string): { title: string; frame: string }[] {
  if (!isPrintedValue(snapshot)) return [];
  return Array.from(
    snapshot.matchAll(/^ +(?:"([^"\n]*)": )?"(?!.*(?:",|": .*)$)([^]*?)",$/gm),
    ([, key, frame], at) => ({
      title: key ?? `frame ${at + 1}`,
      frame: frame!,
    }),
  );
}
