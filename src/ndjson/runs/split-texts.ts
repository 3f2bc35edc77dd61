import { align, byKey } from '../diff/align.js';
import { DURATION_IN_TEXT, TIME_IN_TEXT } from '../forms.js';

/**
 * Cuts one string of each run into the text that all share, and the parts that varied, with one value for each run.
 * Generated IDs share characters by chance, so it never cuts inside a run of `[\w-]`, a number, a time or a duration.
 */
export function splitTexts(texts: readonly string[]): (string | string[])[] {
  const runs = texts.map((text): string[] => text.match(TOKEN) ?? []);
  const parts: (string | string[])[] = [];
  let next = runs.map(() => 0);
  for (const shared of [...sharedTokens(runs), runs.map(({ length }) => length)]) {
    const values = runs.map((tokens, run) => tokens.slice(next[run], shared[run]).join(''));
    const [earlier, between] = [parts.at(-2), parts.at(-1)];
    // Base64 may have one of its signs at the same place in every run.
    const isOneValue = Array.isArray(earlier) && /^[+/]$/.test(between as string) && values.some(isBase64);
    let literal = runs[0]![shared[0]!] ?? '';
    if (values.every((value) => value === values[0])) literal = values[0] + literal;
    else if (isOneValue)
      parts.splice(
        -2,
        2,
        values.map((value, run) => `${earlier[run]}${between as string}${value}`),
      );
    else parts.push(values);
    if (typeof parts.at(-1) === 'string') parts.push((parts.pop() as string) + literal);
    else if (literal !== '') parts.push(literal);
    next = shared.map((at) => at + 1);
  }
  return parts;
}

const TOKEN = new RegExp(
  String.raw`\x1b\[[\d;]{0,20}m|(?:${TIME_IN_TEXT}|${DURATION_IN_TEXT}|(?<![\w.])\d{1,20}\.\d{1,20}(?!\.\d)|[\w-]){1,4096}|[^]`,
  'gu',
);

function isBase64(value: string): boolean {
  return /^[\w+/]+$/.test(value) && /[A-Z]/.test(value);
}

/** For each token that every run has, its index in each run. */
function sharedTokens([first, ...others]: string[][]): number[][] {
  const frameOf = (tokens: string[]): string =>
    tokens.map((token) => (/\w/.test(token) ? 'w' : token)).join('');
  const frame = frameOf(first!);
  const partners = others.map((tokens) => {
    // With the same punctuation, tokens pair by position, whichever of them are equal by chance.
    if (frameOf(tokens) !== frame)
      return new Map(align(first!.length, tokens.length, [byKey(first!, tokens)]));
    return new Map(
      tokens.flatMap((token, at): [number, number][] => (token === first![at] ? [[at, at]] : [])),
    );
  });
  const shared = [...first!.keys()].filter((at) => partners.every((partner) => partner.has(at)));
  const indexes = shared.map((at) => [at, ...partners.map((partner) => partner.get(at)!)]);
  return others.every((tokens) => frameOf(tokens) === frame)
    ? indexes
    : withoutChance(indexes, first!, others);
}

/** Where the runs have different counts of words, a lone space or sign between two varying parts is shared by chance. */
function withoutChance(indexes: number[][], first: string[], others: string[][]): number[][] {
  const ends = [first, ...others].map(({ length }) => length);
  const follows = (before: number[] | undefined, after: number[]): boolean =>
    after.every((at, run) => at === (before?.[run] ?? -1) + 1);
  return indexes.filter(
    (own, at) =>
      /\w/.test(first[own[0]!]!) || follows(indexes[at - 1], own) || follows(own, indexes[at + 1] ?? ends),
  );
}
