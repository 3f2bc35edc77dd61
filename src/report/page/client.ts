// This file runs in the browser. It is put into each page whole, so it can import nothing.
// tsconfig.browser.json compiles it, because the DOM's types would be wrong for all of the Node code.

const root = document.documentElement;
const filter = find<HTMLInputElement>('#filter')!;
const blend = find<HTMLInputElement>('#blend input');
const links = all('nav a');
const entries = all('article').map((article, at) => ({ article, link: links[at]!, text: '' }));
type Entry = (typeof entries)[number];
let current: Entry | undefined;

const switches: Record<string, (on: boolean) => void> = {
  theme: (on) => (root.dataset['theme'] = on ? 'dark' : 'light'),
  marks: (on) => root.classList.toggle('unmarked', !on),
  overlay(on) {
    root.classList.toggle('overlaid', on);
    find('#blend')!.hidden = !on;
  },
};

const keys: Record<string, () => void> = {
  j: () => move(1),
  k: () => move(-1),
  ArrowRight: () => moveStep(1),
  ArrowLeft: () => moveStep(-1),
  o: () => find('#overlay')?.click(),
  m: () => find('#marks')?.click(),
  t: () => find('#theme')?.click(),
  c: () => current && find('.copy', current.article)?.click(),
  '/': () => filter.select(),
};

find('#theme')!.ariaPressed = String(window.matchMedia('(prefers-color-scheme: dark)').matches);
mark(entries.find(({ article }) => `#${article.id}` === window.location.hash) ?? entries[0]);
for (const view of all('.view'))
  centre(find('.screen:is(.faulty, .added, .removed, .changed)', view) ?? find('.screen', view));
filter.addEventListener('input', applyFilter);
blend?.addEventListener('input', () => root.style.setProperty('--blend', `${blend.value}%`));

document.addEventListener('click', ({ target }) => {
  const button = (target as Element).closest('button');
  if (button?.id) {
    button.ariaPressed = String(button.ariaPressed !== 'true');
    switches[button.id]?.(button.ariaPressed === 'true');
  } else if (button?.matches('.copy')) void copy(button);
  else if (button?.matches('.whole')) showWhole(button, button.ariaPressed !== 'true');
  else if (button) showStep(button);
  else chooseScreen((target as Element).closest('.screen'));
});

document.addEventListener('focusin', ({ target }) => {
  const entry = entries.find(({ article }) => article.contains(target as Node));
  if (entry) mark(entry);
});

document.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === filter) {
    if (event.key === 'Escape') filter.value = '';
    else if (event.key !== 'Enter') return;
    applyFilter();
    filter.blur();
    return move(0);
  }
  // A slider and a picture that scrolls have their own use for the arrows.
  if (event.key.startsWith('Arrow') && (event.target as Element).matches('input, .terminal, .view')) return;
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]!();
});

// Scrolling by hand takes the selection along, so that a key acts on what is in view.
document.addEventListener('scrollend', () => {
  const top = find('header')!.offsetHeight;
  const isInView = ({ article }: Entry): boolean => {
    const box = article.getBoundingClientRect();
    return box.bottom > top + 24 && box.top < window.innerHeight;
  };
  if (current && !isInView(current)) mark(entries.find(isInView) ?? current);
});

function mark(entry: Entry | undefined): void {
  for (const element of [current?.article, current?.link]) if (element) element.ariaCurrent = null;
  current = entry;
  for (const element of [current?.article, current?.link]) if (element) element.ariaCurrent = 'true';
  current?.link.scrollIntoView({ block: 'nearest' });
}

function move(by: number): void {
  const shown = entries.filter(({ article }) => !article.hidden);
  const next = shown[shown.indexOf(current!) + by];
  next?.article.focus({ preventScroll: true });
  next?.article.scrollIntoView({ block: 'start' });
}

function moveStep(by: number): void {
  const buttons = current ? all('.steps button', current.article) : [];
  const next = buttons[buttons.findIndex((button) => button.ariaPressed === 'true') + by];
  if (!next) return;
  showStep(next);
  next.focus();
}

function showStep(chosen: Element): void {
  const article = chosen.closest('article')!;
  const steps = all('.step', article);
  all('.steps button', article).forEach((button, at) => {
    button.ariaPressed = String(button === chosen);
    button.tabIndex = button === chosen ? 0 : -1;
    steps[at]!.hidden = button !== chosen;
  });
}

function applyFilter(): void {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const entry of entries) {
    entry.text ||= all('.heading, svg, table, .spelling, .listed', entry.article)
      .map((part) => part.textContent.toLowerCase())
      .join(' ');
    entry.article.hidden = entry.link.hidden = !words.every((word) => entry.text.includes(word));
  }
  for (const map of all('.map')) markMatches(map, words);
  for (const section of all('nav section')) section.hidden = !find('a:not([hidden])', section);
  const shown = entries.filter(({ article }) => !article.hidden);
  find('#status')!.textContent = words.length > 0 ? `${shown.length} of ${entries.length} shown` : '';
  find('#nothing')!.hidden = shown.length > 0;
  root.classList.toggle('filtered', words.length > 0);
  if (!shown.includes(current!)) mark(shown[0]);
}

/** Points out the screens of a map that hold the most of the filter's words. Other words may be in the test's name. */
function markMatches(map: Element, words: string[]): void {
  const scores = all('.listed', map).map((listed) => {
    // A route names another screen, which is the one that is sought.
    const text = all('summary, svg, .fault', listed)
      .map((part) => part.textContent.toLowerCase())
      .join(' ');
    return { listed, score: words.filter((word) => text.includes(word)).length };
  });
  const best = scores.reduce((most, { score }) => Math.max(most, score), 1);
  for (const { listed, score } of scores)
    for (const one of [listed, find(`.screen[data-screen="${listed.dataset['screen']}"]`, map)])
      one?.classList.toggle('match', score === best);
  centre(find('.screen.match', map));
}

function showWhole(button: Element, on: boolean): void {
  button.ariaPressed = String(on);
  if (!on) centre(find('.screen', button.parentElement!));
}

/** A click on a screen of the whole map goes closer. From there, it opens the screen in the list. */
function chooseScreen(screen: HTMLElement | null): void {
  if (!screen || window.getSelection()?.isCollapsed === false) return;
  const map = screen.closest('.map')!;
  const whole = find('.whole[aria-pressed=true]', map);
  if (whole) {
    showWhole(whole, false);
    return centre(screen);
  }
  const listed = find(`.listed[data-screen="${screen.dataset['screen']}"]`, map)!;
  for (const details of [listed, listed.closest('.others')]) details?.setAttribute('open', '');
  find('summary', listed)!.focus({ preventScroll: true });
  listed.scrollIntoView({ block: 'nearest' });
}

/** Scrolls a graph to one of its screens, and leaves the page where it is. */
function centre(screen: Element | null): void {
  if (!screen) return;
  const view = screen.closest('.view')!;
  const [inner, outer] = [screen.getBoundingClientRect(), view.getBoundingClientRect()];
  view.scrollBy(
    inner.left - outer.left + (inner.width - outer.width) / 2,
    inner.top - outer.top + (inner.height - outer.height) / 2,
  );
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

function find<T extends HTMLElement = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): T | null {
  return within.querySelector<T>(selector);
}

function all(selector: string, within: ParentNode = document): HTMLElement[] {
  return [...within.querySelectorAll<HTMLElement>(selector)];
}
