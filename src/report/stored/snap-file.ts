import naturalCompare from 'natural-compare';
import { InputError } from '../../messages/input-error.js';

/** One snapshot in a `.snap` file, with the place of its statement in the file's text. */
export interface SnapEntry {
  key: string;
  text: string;
  start: number;
  end: number;
}

const TEMPLATE = /`([^`\\]*(?:\\[^][^`\\]*)*)`/.source;

export function isSnapFile(content: string): boolean {
  return /^\s*(\/\/ \w+ Snapshot v|exports\[`)/.test(content);
}

/** Reads the entries without executing the file. `file` is its name for an error. */
export function readSnapFile(content: string, file: string): SnapEntry[] {
  const statement = new RegExp(`\\s+|//.*|exports\\[${TEMPLATE}\\] = ${TEMPLATE};`, 'y');
  const entries: SnapEntry[] = [];
  while (statement.lastIndex < content.length) {
    const start = statement.lastIndex;
    const match = statement.exec(content);
    if (!match) {
      const cause = content.startsWith('<<<<<<<', start)
        ? 'Resolve the merge conflict.'
        : 'Write the file again with: vitest -u';
      const line = content.slice(0, start).split('\n').length;
      throw new InputError(`This is not a snapshot as vitest writes it. ${cause}`, { file, line });
    }
    if (match[1] !== undefined)
      entries.push({
        key: unescape(match[1]),
        text: unescape(match[2]!).trim(),
        start,
        end: statement.lastIndex,
      });
  }
  return entries;
}

/** The file with these texts under their keys, as vitest would write them. Every other byte stays. */
export function withEntries(
  content: string,
  entries: readonly SnapEntry[],
  texts: ReadonlyMap<string, string>,
): string {
  const ending = content.includes('\r\n') ? '\r\n' : '\n';
  const gap = ending.repeat(2);
  const statementOf = (key: string): string => {
    const text = texts.get(key)!;
    return `exports[${quote(key)}] = ${quote(text.includes('\n') ? `\n${text}\n` : text)};`.replaceAll(
      '\n',
      ending,
    );
  };
  const known = new Set(entries.map(({ key }) => key));
  const added = [...texts.keys()].filter((key) => !known.has(key)).sort(naturalCompare);

  let [result, from] = ['', 0];
  for (const { key, start, end } of entries) {
    result += content.slice(from, start);
    while (added.length > 0 && naturalCompare(added[0]!, key) < 0)
      result += statementOf(added.shift()!) + gap;
    result += texts.has(key) ? statementOf(key) : content.slice(start, end);
    from = end;
  }
  result += content.slice(from);
  return added.length > 0 ? [result.trimEnd(), ...added.map(statementOf)].join(gap) + ending : result;
}

function quote(text: string): string {
  return `\`${text.replaceAll(/`|\\|\$\{/g, '\\$&')}\``;
}

function unescape(literal: string): string {
  return literal.replaceAll(/\r\n?/g, '\n').replaceAll(/\\([^])/g, '$1');
}
