// This file and those in browser/ run in the browser. The build bundles them into one script, which is put into
// each page. tsconfig.browser.json checks them, because the DOM's types would be wrong for all of the Node code.
import { type Card, cardInView, cardOf, cards, goTo, move, select, shownCards } from './browser/cards.js';
import { all, find, scrollWithin } from './browser/dom.js';
import { search } from './browser/filter.js';
import { chooseScreen, openMaps, showWhole } from './browser/maps.js';
import { showMatches } from './browser/matches.js';
import { onPaneScroll, openPanes, showFurtherChange } from './browser/panes.js';
import { isHidden, showStep, type Undo, unfold } from './browser/reveal.js';

const root = document.documentElement;
const filter = find<HTMLInputElement>('#filter')!;
const blend = find<HTMLInputElement>('#blend input');

/** What the filter found, and what has been marked and opened for it so far. */
let found: Map<Card, RegExp> | undefined;
const undos = new Map<Card, Undo[]>();

// A card is marked and scrolled only when it comes near the window, which keeps thousands of them quick.
const prepared = new Set<Card>();
const near = new Set<Card>();
const observer = new IntersectionObserver(
  (records) => {
    for (const { target, isIntersecting } of records)
      near[isIntersecting ? 'add' : 'delete'](cardOf(target)!);
    near.forEach(prepare);
  },
  { rootMargin: '50% 0px' },
);

const switches: Record<string, (on: boolean) => void> = {
  theme: (on) => (root.dataset['theme'] = on ? 'dark' : 'light'),
  marks: (on) => root.classList.toggle('unmarked', !on),
  overlay(on) {
    const card = cardInView();
    root.classList.toggle('overlaid', on);
    find('#blend')!.hidden = !on;
    prepareAgain();
    // Every card has a new height.
    if (card !== cardInView()) goTo(card);
  },
};

const keys: Record<string, () => void> = {
  j: () => move(1),
  k: () => move(-1),
  ArrowRight: () => moveStep(1),
  ArrowLeft: () => moveStep(-1),
  o: () => find('#overlay')?.click(),
  f: flip,
  m: () => find('#marks')?.click(),
  t: () => find('#theme')?.click(),
  c: () => inCurrentCard('.copy')[0]?.click(),
  '/'() {
    // In a narrow window the top bar scrolls away with the page.
    if (filter.getBoundingClientRect().top < 0) window.scrollTo(0, 0);
    filter.focus({ preventScroll: true });
    filter.select();
  },
  Escape: clearFilter,
};

find('#theme')!.ariaPressed = String(window.matchMedia('(prefers-color-scheme: dark)').matches);
const first = cards.find(({ article }) => `#${article.id}` === window.location.hash) ?? cards[0];
select(first);
prepare(first);
for (const { article } of cards) observer.observe(article);
// A card takes its real height when it comes near the window, which moves the others with no scroll event.
new ResizeObserver(() => cardInView()).observe(find('main')!);

filter.addEventListener('input', () => {
  applyFilter();
  window.scrollTo(0, 0);
  select(shownCards()[0]);
  prepare(shownCards()[0]);
});
blend?.addEventListener('input', applyBlend);

let width = window.innerWidth;
window.addEventListener('resize', () => {
  if (width !== window.innerWidth) prepareAgain();
  width = window.innerWidth;
});

document.addEventListener('click', ({ target }) => {
  const button = (target as Element).closest('button');
  if (!button) chooseScreen((target as Element).closest('.screen'));
  else if (button.id) {
    button.ariaPressed = String(button.ariaPressed !== 'true');
    switches[button.id]?.(button.ariaPressed === 'true');
  } else if (button.matches('.copy')) void copy(button);
  else if (button.matches('.whole')) showWhole(button, button.ariaPressed !== 'true');
  else if (button.matches('.further *')) showFurtherChange(button);
  else if (button.matches('.fold *')) unfold(button.closest('.fold')!.nextElementSibling as HTMLElement);
  else chooseStep(button);
});

document.addEventListener('focusin', ({ target }) => {
  const card = cardOf(target as Element);
  if (card) select(card);
  prepare(card);
});

document.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const target = event.target as Element;
  if (target === filter && event.key === 'Enter') return goToResult();
  if (target === filter && event.key !== 'Escape') return;
  // A slider and a picture that scrolls have their own use for the arrows.
  if (event.key.startsWith('Arrow') && target.matches('input, .terminal, .view')) return;
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]!();
});

// The scroll event of an element does not bubble.
document.addEventListener(
  'scroll',
  ({ target }) => {
    if (target === document) cardInView();
    else if ((target as Element).matches('.terminal')) onPaneScroll(target as HTMLElement);
  },
  { capture: true, passive: true },
);

function prepare(card: Card | undefined): void {
  if (!card || card.article.hidden || prepared.has(card)) return;
  prepared.add(card);
  const pattern = found?.get(card);
  if (pattern && !undos.has(card)) undos.set(card, showMatches(card.article, pattern));
  for (const button of all('.steps [aria-pressed=true]', card.article))
    scrollWithin(button.parentElement!, button);
  openPanes(card.article);
  openMaps(card.article);
}

function prepareAgain(): void {
  prepared.clear();
  near.forEach(prepare);
}

function applyFilter(): void {
  for (const undo of [...undos.values()].flat().reverse()) undo();
  undos.clear();
  found = search(filter.value);
  for (const card of cards) {
    const isLeftOut = found !== undefined && !found.has(card);
    if (card.article.hidden !== isLeftOut) card.article.hidden = card.link.hidden = isLeftOut;
  }
  for (const section of all('nav section')) section.hidden = !find('a:not([hidden])', section);
  find('#status')!.textContent = found ? `${found.size} of ${cards.length} shown` : '';
  find('#nothing')!.hidden = found?.size !== 0;
  root.classList.toggle('filtered', found !== undefined);
  prepareAgain();
}

function goToResult(): void {
  const card = cardInView();
  filter.blur();
  goTo(card);
  const matches = inCurrentCard('.found').filter((one) => !isHidden(one));
  matches.find((one) => !one.closest('.heading'))?.scrollIntoView({ block: 'nearest' });
}

/** The card that was in view stays there, among all the others. */
function clearFilter(): void {
  if (filter.value === '') return filter.blur();
  const card = cardInView();
  filter.value = '';
  filter.blur();
  applyFilter();
  goTo(card);
}

function inCurrentCard(selector: string): HTMLElement[] {
  const card = cardInView();
  return card ? all(selector, card.article) : [];
}

/** Of a card's storyboards, the keys move the one that has the focus, or else the first. */
function moveStep(by: number): void {
  const boards = inCurrentCard('.board').filter((board) => !isHidden(board));
  const board = boards.find((one) => one.contains(document.activeElement)) ?? boards[0];
  const buttons = board ? all(':scope > .steps button', board) : [];
  const next = buttons[buttons.findIndex((button) => button.ariaPressed === 'true') + by];
  if (!next) return;
  chooseStep(next);
  next.focus();
}

function chooseStep(button: HTMLElement): void {
  showStep(button);
  openPanes(button.closest('.board')!);
}

/** Puts the other side on top in the overlay. What differs then jumps, and all else stands still. */
function flip(): void {
  if (!blend) return;
  if (!root.classList.contains('overlaid')) return find('#overlay')!.click();
  blend.valueAsNumber = blend.valueAsNumber > 50 ? 0 : 100;
  applyBlend();
}

function applyBlend(): void {
  root.style.setProperty('--blend', `${blend!.value}%`);
  root.classList.toggle('flipped', blend!.valueAsNumber < 50);
}

async function copy(button: Element): Promise<void> {
  const code = button.previousElementSibling!;
  try {
    await window.navigator.clipboard.writeText(code.textContent);
    button.textContent = 'Copied';
  } catch {
    // A page that is served over plain HTTP has no clipboard.
    window.getSelection()?.selectAllChildren(code);
    button.textContent = 'Selected';
  }
  setTimeout(() => (button.textContent = 'Copy'), 1500);
}
