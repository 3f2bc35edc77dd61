import { createElement, type ReactNode, useLayoutEffect } from 'react';
import { rejectUnknownOptions } from '../messages/suggest.js';
import type { InProcessLane } from './lane.js';
import {
  readSettings,
  type RenderArguments,
  renderOptionNames,
  type RenderOptions,
  type Settings,
  splitArguments,
} from './options.js';
import { type InkScreen, mount, MountedScreen } from './render-screen.js';

/** Configures `renderHook`. */
export interface HookOptions<Store = unknown, Props = undefined> extends RenderOptions<Store> {
  /** Gives the callback its argument, until `rerender` gives another. */
  initialProps?: Props;
}

/** Any object could be a store, so options with props of the wrong type must be kept from passing as one. */
export type HookArguments<Store, Props> = RenderArguments<
  Store & { initialProps?: never },
  HookOptions<Store, Props>
>;

/** Drives a mounted hook, and gives its latest result. */
export interface Hook<Result, Props = undefined, Captured = undefined> extends Omit<
  InkScreen<Captured>,
  'rerender'
> {
  /**
   * Holds what the hook returned in its last committed render. Reading it first renders any change that the
   * test has made, so no `act` is needed.
   *
   * Read it anew after each step, since a destructured copy keeps its old value. It outlasts `unmount()` and
   * `close()`. Reading it before the first render, as while the hook is suspended, is an error.
   */
  readonly current: Result;
  /** Renders the hook again, with its state kept. With no argument, the props stay as they are. */
  rerender: (props?: Props) => Promise<void>;
  /**
   * Removes the hook and runs its clean-up. The wrapper and the clock stay, so `advance` can show that a
   * timer was cancelled.
   */
  unmount: () => Promise<void>;
}

/**
 * Mounts a hook in a component that draws nothing. It resolves to a screen with the same options, steps,
 * clock and checks as that of `renderScreen`. Call the hook's own functions through `run`, so that their
 * timers are on the app's clock. A hook that suspends needs a `<Suspense>` in the wrapper.
 */
export async function renderHook<Result, Props = undefined, Store extends object = object>(
  useHook: (props: Props) => Result,
  ...args: HookArguments<Store, Props>
): Promise<Hook<Result, Props>> {
  return openHook(useHook, args, {}, () => undefined);
}

/** `base` holds a kit's options. */
export function openHook<Result, Props, Captured>(
  useHook: (props: Props) => Result,
  args: readonly unknown[],
  base: object,
  capture: () => Captured,
): Promise<Hook<Result, Props, Captured>> {
  if (typeof useHook !== 'function')
    throw new TypeError('renderHook needs a function that calls the hook, such as () => useCountdown(3).');
  const { store, options } = splitArguments(args);
  rejectUnknownOptions('renderHook', options, [...renderOptionNames, 'initialProps']);
  const { initialProps, ...rest } = options as { initialProps: Props };
  const settings = readSettings('renderHook', [store, rest], base);
  const host = new HookHost(useHook, initialProps);
  return mount(host.element(), settings, (lane) => new MountedHook(lane, settings, capture, host));
}

/** The component that calls the hook, with what goes into it and what has come out. */
class HookHost<Result, Props> {
  props: Props;
  /** It is wrapped, since a hook may return `undefined`. */
  committed: { result: Result } | undefined;
  readonly #component: (given: { props: Props }) => null;

  constructor(useHook: (props: Props) => Result, props: Props) {
    this.props = props;
    const RenderHook = (given: { props: Props }): null => {
      const result = useHook(given.props);
      // React may throw a render away, as when it suspends, and no component would ever show that result.
      useLayoutEffect(() => void (this.committed = { result }));
      return null;
    };
    this.#component = RenderHook;
  }

  element(): ReactNode {
    return createElement(this.#component, { props: this.props });
  }
}

class MountedHook<Result, Props, Captured> extends MountedScreen<Captured> {
  protected override readonly opener = 'renderHook()';
  readonly #lane: InProcessLane;
  readonly #host: HookHost<Result, Props>;

  constructor(
    lane: InProcessLane,
    settings: Settings,
    capture: () => Captured,
    host: HookHost<Result, Props>,
  ) {
    super(lane, settings, capture);
    [this.#lane, this.#host] = [lane, host];
  }

  get current(): Result {
    const committed = this.read('current', () => {
      this.#lane.catchUp();
      return this.#host.committed;
    });
    if (committed) return committed.result;
    throw new Error(
      'hook.current was read before the hook had rendered. Is it suspended, or does the wrapper leave out its children?',
    );
  }

  // Tests often take these two out of the object, so they are bound to it.
  override readonly rerender = (...given: unknown[]): Promise<void> => {
    if (given.length > 0) this.#host.props = given[0] as Props;
    return super.rerender(this.#host.element());
  };

  readonly unmount = (): Promise<void> =>
    this.step('unmount()', 'unmount', () => this.#lane.change(() => this.#lane.app.render(null)));
}
