import { isIdKey } from '../../redact/fields.js';
import type { Scalar } from '../match/kinds.js';
import { isClockReading, isRecent } from './clock.js';
import type { Part } from './draft.js';
import { holeOf, type LeafContext } from './holes.js';

/**
 * Drafts a part of a text that differs between the runs. `guessed` holds the kinds that the defaults gave it. Only
 * whole words around it stay literal: IDs that were made together often start alike, by chance or by the clock.
 */
export function draftToken(
  texts: string[],
  guessed: string[],
  context: LeafContext,
  isWhole: boolean,
): Part[] {
  const hole = (kind: string): Part[] => [holeOf(kind, texts, context, { isWhole })];
  const inner = (own: string[]): Part[] =>
    own.every((text) => text === own[0]) ? [own[0]!] : draftToken(own, [], context, false);
  if (texts.includes('')) return hole('ANY');
  const firm = ['SECRET', 'HOST', 'TS', 'DURATION'].find((kind) => guessed.includes(kind));
  if (firm === 'SECRET' || (firm && guessed.filter((kind) => kind === firm).length === texts.length))
    return hole(firm);
  if (texts.some((text) => /\s/.test(text))) return hole('STRING');
  if (texts.every((text) => /^\d+(?:\.\d+)?$/.test(text)))
    return hole(kindOfNumbers(texts, guessed, context, isWhole));

  const [prefix, suffix] = sharedWords(texts);
  if (prefix || suffix)
    return [
      prefix,
      ...inner(texts.map((text) => text.slice(prefix.length, text.length - suffix.length))),
      suffix,
    ];
  const mention = context.identities.findInside(texts);
  if (mention) return [...inner(mention[0]), mention[1], ...inner(mention[2])];
  const isRandom = isIdKey(context.key) || texts.some((text) => /\d|[a-z][A-Z]|[A-Z]{2}[a-z]/.test(text));
  const isId = isRandom && areDistinct(texts) && texts.every((text) => text.length > 2);
  const placeholder = { name: 'ID', kind: 'ID', form: undefined };
  if (!texts.every((text) => context.kinds[0]!.accepts(placeholder, text))) return hole('STRING');
  return hole(isId || context.identities.find(texts) ? 'ID' : 'WORD');
}

/** The kind of numbers that differ between the runs, which may be written as text. */
export function kindOfNumbers(
  values: Scalar[],
  guessed: string[],
  context: LeafContext,
  isWhole: boolean,
): string {
  const { identities, key, kinds } = context;
  const texts = values.map(String);
  const fits = (kind: string): boolean =>
    values.every((value) => kinds[0]!.accepts({ name: kind, kind, form: undefined }, value, undefined, key));
  const named = ['SECRET', 'TS', 'DURATION', 'PID', 'PORT'].find(
    (kind) => guessed.includes(kind) && fits(kind),
  );
  if (named) return named;
  if (values.every(isRecent) && !isIdKey(key)) return 'TS';
  if (identities.find(texts)) return 'ID';
  if (!areDistinct(texts) || !texts.every((text) => /^\d+$/.test(text))) return 'NUMBER';
  // A token in hexadecimal is all digits now and then.
  const mayBeToken =
    typeof values[0] === 'string' &&
    texts.every((text) => text.length >= 6 && text.length === texts[0]!.length);
  return (isWhole && isIdKey(key)) || mayBeToken ? 'ID' : 'NUMBER';
}

/** The words that all the texts start and end with, as in `job-…-done`, or the letters around a count, as in `12KB`. */
function sharedWords(texts: string[]): [prefix: string, suffix: string] {
  const counts = texts.map((text) => /^([A-Za-z]*)\d+(?:\.\d+)?([A-Za-z]*)$/.exec(text));
  if (counts.every((one) => one && one[1] === counts[0]![1] && one[2] === counts[0]![2]))
    return [counts[0]![1]!, counts[0]![2]!];
  const pieces = texts[0]!.slice(0, 200).match(/[A-Za-z]{2,}\d?[-_]/gy) ?? [];
  let [prefix, suffix] = ['', ''];
  for (const piece of pieces) {
    if (
      isClockReading(parseInt(piece, 36)) ||
      !texts.every((text) => text.startsWith(prefix + piece) && text !== prefix + piece)
    )
      break;
    prefix += piece;
  }
  for (const piece of texts[0]!
    .slice(-200)
    .split(/(?=[-_])/)
    .reverse()) {
    const isShared = texts.every(
      (text) => text.endsWith(piece + suffix) && text.length > (prefix + piece + suffix).length,
    );
    if (!/^[-_][A-Za-z]{2,}$/.test(piece) || !isShared || isClockReading(parseInt(piece.slice(1), 36))) break;
    suffix = piece + suffix;
  }
  return [prefix, suffix];
}

function areDistinct(texts: string[]): boolean {
  return new Set(texts).size === texts.length;
}
