import { escapeRegExp } from '../../../json/regex.js';
import { type Card, cards } from './cards.js';
import { all, find } from './dom.js';
import { SEARCHED } from './matches.js';

/** Borders are drawn as shapes and not as text, so they count as spaces. A phrase may also wrap to the next row. */
const BETWEEN_WORDS = /[\s─-▟]+/u;

/**
 * The cards that hold the query as a phrase, each with the pattern to mark in it. If none does, and the query is
 * not in quotes, words at its start and end may be in the card's name or file, as in `picker Choose a framework`.
 */
export function search(query: string): Map<Card, RegExp> | undefined {
  const quoted = /^\s*"(.+)"\s*$/.exec(query)?.[1];
  const words = (quoted ?? query).split(BETWEEN_WORDS).filter(Boolean).map(escapeRegExp);
  if (words.length === 0) return undefined;
  const phrase = patternOf(phraseOf(words));
  const exact = cards.filter((card) => holds(textOf(card).whole, phrase));
  if (exact.length > 0 || quoted || words.length === 1) return new Map(exact.map((card) => [card, phrase]));

  const patterns = words.map(patternOf);
  const found = new Map<Card, RegExp>();
  for (const card of cards) {
    const { heading, whole } = textOf(card);
    const isNamed = patterns.map((pattern) => holds(heading, pattern));
    const [start, end] = [isNamed.indexOf(false), isNamed.lastIndexOf(false) + 1];
    const rest = start < 0 ? [] : [phraseOf(words.slice(start, end))];
    if (rest.every((source) => holds(whole, patternOf(source))))
      found.set(card, patternOf([...rest, ...words.filter((_, at) => at < start || at >= end)].join('|')));
  }
  return found;
}

function phraseOf(words: readonly string[]): string {
  return words.join(BETWEEN_WORDS.source);
}

function patternOf(source: string): RegExp {
  return new RegExp(source, 'giu');
}

/** Unlike `test`, this leaves no position behind in the pattern. */
function holds(text: string, pattern: RegExp): boolean {
  return text.search(pattern) >= 0;
}

const texts = new Map<Card, { heading: string; whole: string }>();

function textOf(card: Card): { heading: string; whole: string } {
  if (!texts.has(card)) {
    const whole = all(SEARCHED, card.article).map(({ textContent }) => textContent);
    texts.set(card, { heading: find('.heading', card.article)!.textContent, whole: whole.join('\0') });
  }
  return texts.get(card)!;
}
