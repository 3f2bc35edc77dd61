/** The first few lines, and a count of the rest. */
export function listSome(lines: readonly string[], most = 10): string[] {
  return lines.length > most ? [...lines.slice(0, most), `… and ${lines.length - most} more.`] : [...lines];
}
