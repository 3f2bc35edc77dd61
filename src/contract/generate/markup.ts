import { escapeMarkdown, visible } from '../../messages/visible.js';

/** Text as a paragraph or a table cell, where nothing in it is markup. */
export function prose(text: string): string {
  const flowed = text
    .trim()
    .replaceAll('\r\n', '\n')
    .replaceAll(/(?<!\n)\n(?!\n)/g, ' ');
  return escapeMarkdown(flowed).replace(/^[-+=]|(?<=^\d+)[.)]/, '\\$&');
}

/** A code span cannot hold every text, least of all in a table. */
export function code(text: string): string {
  const shown = visible(text).replaceAll('\n', '\\n');
  return /[`|<>]|^\s|\s$|^$/.test(shown) ? `<code>${escapeMarkdown(shown)}</code>` : `\`${shown}\``;
}

export function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)].join('\n');
}
