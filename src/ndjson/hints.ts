/**
 * A quick test for whether a text is worth a closer look. Each entry is some rare characters, as the inside of
 * a character class, and a pattern for what stands around one of them.
 */
export type Hint = [characters: string, context: string][];

/** The engine tries each alternative at each position, so one class in front skips most positions at once. */
export function compileHint(hint: Hint): RegExp {
  const inClass = (characters: string): string => characters.replaceAll('-', '\\-');
  const anchors = inClass(hint.map(([characters]) => characters).join(''));
  const contexts = hint.map(([characters, context]) => `(?<=[${inClass(characters)}])(?:${context})`);
  return new RegExp(`[${anchors}](?:${contexts.join('|')})`);
}
