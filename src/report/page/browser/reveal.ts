// The page hides things in three ways: in a storyboard's other steps, in folds, and in closed `details`.
import { all, find, scrollWithin } from './dom.js';

/** Puts back what a change to the page replaced. */
export type Undo = () => void;

export function showStep(button: HTMLElement): Undo {
  const list = button.parentElement!;
  const before = find('[aria-pressed=true]', list)!;
  for (const one of [before, button]) {
    one.ariaPressed = String(one === button);
    one.tabIndex = one === button ? 0 : -1;
    stepOf(one).hidden = one !== button;
  }
  scrollWithin(list, button);
  return () => void showStep(before);
}

/** The step that one of a storyboard's buttons shows. The steps follow the list of buttons. */
export function stepOf(button: Element): HTMLElement {
  return button.closest('.board')!.children[indexOf(button) + 1] as HTMLElement;
}

export function buttonOf(step: Element): HTMLElement {
  return find('.steps', step.parentElement!)!.children[indexOf(step) - 1] as HTMLElement;
}

/** Opens a fold, and the same one in the other pane, so that the rows of both stay level. */
export function unfold(folded: HTMLElement): Undo {
  const pair = folded.closest('.pair');
  const both = pair ? all(`.terminal > div > :nth-child(${indexOf(folded) + 1})`, pair) : [folded];
  const setOpen = (isOpen: boolean): void => {
    for (const one of both) {
      one.hidden = !isOpen;
      one.previousElementSibling!.toggleAttribute('hidden', isOpen);
    }
  };
  setOpen(true);
  return () => setOpen(false);
}

export function isHidden(element: Element): boolean {
  return hiddenBy(element) !== null;
}

/** Opens all that hides an element. */
export function reveal(element: Element): Undo[] {
  const undos: Undo[] = [];
  for (let cover; (cover = hiddenBy(element));) {
    const details = cover.closest('details:not([open])');
    if (cover.matches('.step[hidden]')) undos.push(showStep(buttonOf(cover)));
    else if (cover.matches('.folded[hidden]')) undos.push(unfold(cover));
    else {
      details!.setAttribute('open', '');
      undos.push(() => details!.removeAttribute('open'));
    }
  }
  return undos;
}

function hiddenBy(element: Element): HTMLElement | null {
  return element.closest('.step[hidden], .folded[hidden], details:not([open]) > :not(summary)');
}

function indexOf(element: Element): number {
  return [...element.parentElement!.children].indexOf(element);
}
