import { escapeUnit } from '../../messages/visible.js';
import { joinRows, trimRow } from './frame.js';

/**
 * The stored form of a frame with its styles. Each row follows "┃ ". Under it, after "┆ ", stands one line
 * for each style in that row: carets under its cells, then the style's words.
 *
 *     ┃ status: ok
 *     ┆         ^^ bold #ff8800
 *
 * Nothing refers to another row or to the terminal's size, so a change to one row changes only its lines.
 */
export interface StyledRow {
  text: string;
  runs: StyledRun[];
}

/** The cells from `start` up to but not including `end`, counted from 0. */
export interface StyledRun {
  start: number;
  end: number;
  style: Style;
}

const attributes = [
  'bold',
  'dim',
  'italic',
  'underline',
  'overline',
  'strikethrough',
  'blink',
  'inverse',
  'hidden',
] as const;

/** The first 16 colours of the palette, under chalk's names. */
export const colorNames: readonly string[] = ['', 'Bright'].flatMap((suffix) =>
  ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'].map((name) => name + suffix),
);

export interface Style extends Partial<Record<(typeof attributes)[number], true>> {
  /** One of `colorNames`, `ansi256(N)` or `#rrggbb`. */
  color?: string;
  background?: string;
  link?: string;
}

export function formatStyled(rows: readonly StyledRow[]): string {
  const used = rows.slice(0, rows.findLastIndex(({ text, runs }) => text !== '' || runs.length > 0) + 1);
  return joinRows(
    used.flatMap(({ text, runs }) => {
      const carets = new Map<string, string>();
      for (const { start, end, style } of runs) {
        const words = formatStyle(style);
        carets.set(words, (carets.get(words) ?? '').padEnd(start).padEnd(end, '^'));
      }
      return [trimRow(`┃ ${text}`), ...Array.from(carets, ([words, marks]) => `┆ ${marks} ${words}`)];
    }),
  );
}

/** Reads a `styled` string back. Any other text gives `undefined`. */
export function parseStyled(styled: string): StyledRow[] | undefined {
  const rows: StyledRow[] = [];
  for (const line of styled.split(/\r?\n/)) {
    if (line === '┃' || line.startsWith('┃ ')) {
      rows.push({ text: line.slice(2), runs: [] });
      continue;
    }
    const [, marks, words] = /^┆ ([ ^]*\^) ([^ ^].*)$/.exec(line) ?? [];
    const style = words === undefined ? undefined : parseStyle(words);
    const row = rows.at(-1);
    if (!row || !marks || !style) return undefined;
    for (const { index, 0: run } of marks.matchAll(/\^+/g))
      row.runs.push({ start: index, end: index + run.length, style });
    row.runs.sort((a, b) => a.start - b.start);
  }
  return rows;
}

export function formatStyle(style: Style): string {
  const { color, background, link } = style;
  return [
    ...attributes.filter((name) => style[name]),
    color,
    background && `bg:${background}`,
    link &&
      `link=${/^[!#-~]+$/.test(link) ? link : JSON.stringify(link).replace(/[\u2028\u2029]/g, escapeUnit)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function parseStyle(text: string): Style | undefined {
  const style: Style = {};
  const link = /(?:^| )link=("(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[0-9a-f]{4})*"|[!#-~]+)$/.exec(text);
  if (link?.[1]) style.link = link[1].startsWith('"') ? (JSON.parse(link[1]) as string) : link[1];
  for (const word of text.slice(0, link?.index).split(' ').filter(Boolean)) {
    const attribute = attributes.find((name) => name === word);
    const color = word.replace(/^bg:/, '');
    if (attribute) style[attribute] = true;
    else if (!colorNames.includes(color) && !/^(#[0-9a-f]{6}|ansi256\(\d{1,3}\))$/.test(color))
      return undefined;
    else style[color === word ? 'color' : 'background'] = color;
  }
  return style;
}
