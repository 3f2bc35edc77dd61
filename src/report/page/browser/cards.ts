import { all, find, scrollWithin } from './dom.js';

export interface Card {
  article: HTMLElement;
  /** Its line in the list of contents. */
  link: HTMLElement;
}

const links = all('nav a');
export const cards: Card[] = all('article').map((article, at) => ({ article, link: links[at]! }));
const byArticle = new Map<Element | null, Card>(cards.map((card) => [card.article, card]));
let current: Card | undefined;

export function cardOf(element: Element | null): Card | undefined {
  return byArticle.get(element && element.closest('article'));
}

export function shownCards(): Card[] {
  return cards.filter(({ article }) => !article.hidden);
}

export function select(card: Card | undefined): void {
  for (const element of [current?.article, current?.link]) if (element) element.ariaCurrent = null;
  current = card;
  for (const element of [current?.article, current?.link]) if (element) element.ariaCurrent = 'true';
  if (current) scrollWithin(find('nav > div')!, current.link);
}

/** The card that keys act on. If the selected one has been scrolled away, one that is in view is selected first. */
export function cardInView(): Card | undefined {
  const top = Math.max(0, find('header')!.getBoundingClientRect().bottom);
  const isInView = ({ article }: Card): boolean => {
    const box = article.getBoundingClientRect();
    const shown = Math.min(box.bottom, window.innerHeight) - Math.max(box.top, top);
    // The edge of a card is not enough, but a tall one can never show its half.
    return shown > Math.min(box.height / 2, (window.innerHeight - top) / 3);
  };
  if (current && isInView(current)) return current;
  const shown = shownCards();
  const card = shown.find(isInView) ?? (shown.includes(current!) ? current : shown[0]);
  if (card !== current) select(card);
  return card;
}

export function goTo(card: Card | undefined): void {
  if (!card) return;
  select(card);
  card.article.focus({ preventScroll: true });
  card.article.scrollIntoView({ block: 'start' });
}

export function move(by: number): void {
  const shown = shownCards();
  goTo(shown[shown.indexOf(cardInView()!) + by]);
}
