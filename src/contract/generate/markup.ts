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

/** Gives each heading its anchor as GitHub does. Call it for every heading, in order. */
export function createSlugger(): (heading: string) => string {
  const taken = new Set<string>();
  return (heading) => {
    const base = heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N}\p{M}_ -]/gu, '')
      .replaceAll(' ', '-');
    let slug = base;
    for (let count = 1; taken.has(slug); count++) slug = `${base}-${count}`;
    taken.add(slug);
    return slug;
  };
}
