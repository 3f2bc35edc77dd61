// The part of the DOM that the page's script uses. TypeScript's own `dom` library is global: it would give
// `setTimeout` and `fetch` their browser types in all of the Node code.

export interface Parent {
  querySelector(selector: string): Element | null;
  querySelectorAll(selector: string): Iterable<Element>;
  addEventListener(type: string, listener: (event: Event) => void): void;
}

export interface Element extends Parent {
  readonly id: string;
  readonly offsetHeight: number;
  readonly previousElementSibling: Element | null;
  readonly dataset: Record<string, string>;
  readonly classList: { toggle(name: string, on: boolean): boolean };
  readonly style: { setProperty(name: string, value: string): void };
  ariaCurrent: string | null;
  ariaPressed: string | null;
  hidden: boolean;
  tabIndex: number;
  textContent: string;
  blur(): void;
  click(): void;
  closest(selector: string): Element | null;
  contains(other: Element): boolean;
  focus(options?: { preventScroll: boolean }): void;
  getBoundingClientRect(): { top: number; bottom: number };
  matches(selector: string): boolean;
  scrollIntoView(options: { block: 'start' | 'nearest' }): void;
}

export interface Input extends Element {
  value: string;
  select(): void;
}

export interface Event {
  readonly target: Element;
  readonly key: string;
  readonly altKey: boolean;
  readonly ctrlKey: boolean;
  readonly metaKey: boolean;
  preventDefault(): void;
}

export interface Window {
  readonly document: Parent & { readonly documentElement: Element };
  readonly innerHeight: number;
  readonly location: { readonly hash: string };
  readonly navigator: { readonly clipboard: { writeText(text: string): Promise<void> } };
  getSelection(): { selectAllChildren(element: Element): void } | null;
  matchMedia(query: string): { readonly matches: boolean };
}
