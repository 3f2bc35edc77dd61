import { styleText } from 'node:util';
import { diffWordsWithSpace, structuredPatch } from 'diff';
import type { Finding } from '../../messages/finding.js';
import { visible } from '../../messages/visible.js';
import { hasRemark } from '../../ndjson/diff/diff.js';
import type { Change } from '../page/review.js';
import type { Part } from '../picture/parts.js';
import { spellOutPart } from './spelling.js';

export interface Terminal {
  hasColors: boolean;
  /** A frame with more rows than this shows only those near a change. */
  rows: number;
}

type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

/** A whole change, as a terminal shows it. Nothing that differs is cut or left out. */
export function formatChange(change: Change, { hasColors, rows }: Terminal): string {
  const paint: Paint = (style, text) => (hasColors ? styleText(style, text) : text);
  const heading = `${paint('bold', visible(change.name))}\n${visible(change.file)}`;
  let body: string[];
  if ('parts' in change) body = change.parts.flatMap((part) => formatPart(part, rows, paint));
  else if ('golden' in change)
    body = [
      `Golden ${visible(change.golden)}`,
      ...change.findings.map((one) => formatDifference(one, paint)),
      ...(change.newLines?.length ? [`Accepting writes:\n${visible(change.newLines.join('\n'))}`] : []),
    ];
  else body = [visible(change.headlines.join('\n'))];
  return [heading, ...body, ...(change.note ? [change.note] : [])].join('\n\n');
}

const CONTEXT = 3;
/** Pairing takes time in the square of the edits. Past this many, all that is stored is shown as replaced. */
const MAX_EDITS = 2000;

function formatPart(part: Part, rows: number, paint: Paint): string[] {
  const { title, expected, actual } = part;
  if (expected === actual) return [];
  const [before, after] = [expected, actual].map((text) =>
    text === undefined ? '' : `${visible(text)}\n`,
  ) as [string, string];
  const context = after.split('\n').length > rows ? CONTEXT : rows;
  const hunks = structuredPatch('', '', before, after, '', '', { context, maxEditLength: MAX_EDITS })
    ?.hunks ?? [{ lines: [...signed('-', before), ...signed('+', after)] }];
  const diff = hunks.map(({ lines }) => formatLines(lines, paint)).join('\n  ⋮\n');
  const spelling = spellOutPart({ ...part, title: '' });
  return [title ? `${paint('bold', visible(title))}\n${diff}` : diff, ...(spelling ? [spelling] : [])];
}

function formatDifference(finding: Finding, paint: Paint): string {
  const { line, event, path, message, expected, seen } = finding;
  const heading = visible([line && `line ${line}`, event, path].filter(Boolean).join('  '));
  const lines = [
    ...(expected === undefined ? [] : [`-${visible(expected)}`]),
    ...(seen === undefined ? [] : [`+${visible(seen)}`]),
  ];
  // The message has the values too, but cut short. It says more only if they look alike, or in a remark.
  if (expected === seen) return `${heading}\n${visible(message)}`;
  return [heading, formatLines(lines, paint), ...(hasRemark(finding) ? [visible(message)] : [])].join('\n');
}

function signed(sign: string, text: string): string[] {
  return text
    .split('\n')
    .slice(0, -1)
    .map((line) => sign + line);
}

/** Each line starts with `-`, `+` or a space. Where as many lines come as go, the words that differ stand out. */
function formatLines(lines: readonly string[], paint: Paint): string {
  const text = lines.map((line) => `${line[0]} ${line.slice(1)}\n`).join('');
  const painted = text.replaceAll(
    /^(?=[-+])((?:-.*\n)*)((?:\+.*\n)*)/gm,
    (_, removed: string, added: string) => {
      const [before, after] = [removed, added].map((block) => block.split('\n').slice(0, -1)) as [
        string[],
        string[],
      ];
      const isPaired = before.length === after.length;
      return [
        ...before.map((line, at) => paint('red', isPaired ? markWords(line, after[at]!, paint) : line)),
        ...after.map((line, at) => paint('green', isPaired ? markWords(line, before[at]!, paint) : line)),
      ]
        .map((line) => `${line}\n`)
        .join('');
    },
  );
  return painted.slice(0, -1);
}

function markWords(line: string, other: string, paint: Paint): string {
  const words = diffWordsWithSpace(other.slice(1), line.slice(1), { maxEditLength: 200 });
  if (!words) return line;
  return (
    line[0] +
    words
      .map(({ added, removed, value }) => (removed ? '' : added ? paint('inverse', value) : value))
      .join('')
  );
}
