import { all, find } from './dom.js';

/** Scrolls each graph to a screen that the filter found, or else to one that is marked. */
export function openMaps(within: Element): void {
  for (const view of all('.view', within))
    centre(
      find('.screen.match', view) ??
        find('.screen:is(.faulty, .added, .removed, .changed)', view) ??
        find('.screen', view),
    );
}

export function showWhole(button: Element, on: boolean): void {
  button.ariaPressed = String(on);
  if (!on) centre(find('.screen', button.parentElement!));
}

/** A click on a screen of the whole map goes closer. From there, it opens the screen in the list. */
export function chooseScreen(screen: HTMLElement | null): void {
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
