/** A command as a POSIX shell needs it typed. */
export function formatCommand(words: readonly string[]): string {
  return words
    .map((word) => (/^[\w./:@-][\w./:@=-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}
