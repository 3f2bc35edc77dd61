/** One titled frame of a storyboard, plain or styled. */
export interface Panel {
  title: string;
  frame: string;
}

/** The stored form: a line `━━ title ━━` above each frame, and an empty line between panels. */
export function formatStoryboard(panels: readonly Panel[]): string {
  return panels
    .map(({ title, frame }) => {
      // A row of the app's that looks like a title gets a backslash, so that it can't start a panel.
      const body = frame.replace(/^\\*━━ .* ━━$/gm, '\\$&');
      return `━━ ${title.replace(/[\r\n\u2028\u2029]/g, ' ')} ━━${body && `\n${body}`}`;
    })
    .join('\n\n');
}

/** Reads a storyboard back. Any other text gives `undefined`. */
export function parseStoryboard(text: string): Panel[] | undefined {
  const [before, ...parts] = text.replaceAll('\r\n', '\n').split(/^━━ (.*) ━━$/m);
  if (before !== '' || parts.length === 0) return undefined;
  return Array.from({ length: parts.length / 2 }, (_, index) => {
    const body = (parts[index * 2 + 1] ?? '').slice(1, index * 2 + 2 < parts.length ? -2 : undefined);
    return { title: parts[index * 2] ?? '', frame: body.replace(/^\\(\\*━━ .* ━━)$/gm, '$1') };
  });
}
