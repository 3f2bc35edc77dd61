import { all, find } from './dom.js';

/** The left and right edge of something in a pane, in pixels from the left of all that scrolls. */
type Place = [left: number, right: number];

/** Scrolls each pane that is shown to the filter's first match in it, or else to its first change. */
export function openPanes(within: Element): void {
  for (const pane of all('.terminal', within)) {
    const pair = pane.closest('.pair') ?? pane;
    if (pane !== panesOf(pane)[0] || pane.clientWidth === 0) continue;
    const match = all('.found', pair).find((one) => !one.closest('[hidden]'));
    const place = match ? placeOf(match) : changesOf(pane)[0];
    scrollTo(pane, place && place[1] > pane.clientWidth ? centred(pane, place) : 0);
  }
}

/** Where a pane was last put by its partner. The event that this causes must not pull the partner back. */
const followed = new WeakMap<Element, number>();

export function onPaneScroll(pane: HTMLElement): void {
  if (followed.get(pane) === pane.scrollLeft) return;
  followed.delete(pane);
  bringAlong(pane);
}

/** A click on one of the buttons that point to changes out of view. */
export function showFurtherChange(button: Element): void {
  const pane = find('.terminal', button.closest('.pair')!)!;
  const { before, after } = changesOutOfView(pane);
  const place = button.matches('.before') ? before.at(-1) : after[0];
  if (place) scrollTo(pane, centred(pane, place));
}

function scrollTo(pane: HTMLElement, left: number): void {
  pane.scrollLeft = left;
  bringAlong(pane);
}

function bringAlong(pane: HTMLElement): void {
  for (const other of panesOf(pane)) {
    if (other === pane) continue;
    other.scrollLeft = pane.scrollLeft;
    followed.set(other, other.scrollLeft);
  }
  const pair = pane.closest('.pair');
  for (const [side, { length }] of Object.entries(changesOutOfView(pane))) {
    const button = pair && find(`.further .${side}`, pair);
    if (button) button.hidden = length === 0;
  }
}

function changesOutOfView(pane: HTMLElement): { before: Place[]; after: Place[] } {
  const changes = changesOf(pane);
  return {
    before: changes.filter(([left]) => left < pane.scrollLeft - 1),
    after: changes.filter(([left]) => left > pane.scrollLeft + pane.clientWidth - 8),
  };
}

function changesOf(pane: HTMLElement): Place[] {
  const shares = JSON.parse(pane.closest<HTMLElement>('.pair')?.dataset['changes'] ?? '[]') as Place[];
  const width = pane.firstElementChild!.clientWidth;
  return shares.map(([left, right]) => [left * width, right * width]);
}

function placeOf(element: Element): Place {
  const { left, right } = element.getBoundingClientRect();
  const origin = element.closest('.terminal > div')!.getBoundingClientRect().left;
  return [left - origin, right - origin];
}

/** The scroll position that has the place in the middle, or its start in view if it is too wide for that. */
function centred(pane: HTMLElement, [left, right]: Place): number {
  return Math.min(left - 24, (left + right - pane.clientWidth) / 2);
}

/** The pane, and the one that it is compared with. */
function panesOf(pane: HTMLElement): HTMLElement[] {
  const pair = pane.closest('.pair');
  return pair ? all('.terminal', pair) : [pane];
}
