import type { ReactNode } from 'react';
import { closeAfterTest } from '../host/lifetime.js';
import { Driver } from '../screen/driver/driver.js';
import { formatStoryboard, type Panel } from '../screen/formats/storyboard.js';
import type { Screen } from '../screen/screen.js';
import { InProcessLane } from './lane.js';
import { readSettings, type RenderArguments, type Settings } from './options.js';
import { checkRuntime } from './scope/activity.js';
import { advanceLeftovers, finishLeftovers, finishLeftoversAfterTest } from './scope/leftovers.js';

/** Drives an Ink app in this process. */
export interface InkScreen<Captured = undefined> extends Screen {
  /**
   * Moves the app's clock on, and renders between its timers. After `close()`, it runs the timers that
   * unmounting did not cancel.
   */
  advance(milliseconds: number): Promise<void>;
  /** Renders the element with new props, and keeps its state. */
  rerender(element: ReactNode): Promise<void>;
  /**
   * Calls a function, such as a store's action, as the app's own code. Its timers are then on the app's
   * clock. The step waits for the app to settle, and does not await what the function returns.
   */
  run(callback: () => unknown): Promise<void>;
  /**
   * Holds each step with the frame after it. It needs the `storyboard` option. A wait that changed nothing
   * adds no panel.
   */
  readonly storyboard: string;
  /** Holds what the kit's `capture` returns now. */
  readonly captured: Captured;
}

/**
 * Mounts an element, and resolves to a screen that takes keys and has its own clock. Call it as
 * `renderScreen(element, store?, options?)`. It resolves once the app has settled. A crash is thrown from the
 * next step or read.
 */
export async function renderScreen<Store extends object>(
  element: ReactNode,
  ...args: RenderArguments<Store>
): Promise<InkScreen> {
  return openScreen(element, readSettings('renderScreen', args), () => undefined);
}

export function openScreen<Captured>(
  element: ReactNode,
  settings: Settings,
  capture: () => Captured,
): Promise<InkScreen<Captured>> {
  return mount(element, settings, (lane) => new MountedScreen(lane, settings, capture));
}

/** Mounts the element on the screen that `create` makes, and closes that screen if the app fails to start. */
export async function mount<Mounted extends MountedScreen<unknown>>(
  element: ReactNode,
  settings: Settings,
  create: (lane: InProcessLane) => Mounted,
): Promise<Mounted> {
  checkRuntime(settings.waitForIo);
  void finishLeftovers();
  // Asked for first, so that it happens after the screen has closed.
  finishLeftoversAfterTest();
  const screen = create(new InProcessLane(settings));
  try {
    await screen.start(element);
  } catch (error) {
    await screen.close();
    throw error;
  }
  return screen;
}

export class MountedScreen<Captured> extends Driver implements InkScreen<Captured> {
  /** Names the first step in a failure. */
  protected readonly opener: string = 'renderScreen()';
  readonly #lane: InProcessLane;
  readonly #settings: Settings;
  readonly #capture: () => Captured;
  readonly #panels: Panel[] = [];
  readonly #withdraw: () => void;

  constructor(lane: InProcessLane, settings: Settings, capture: () => Captured) {
    super(lane, settings.timeout);
    [this.#lane, this.#settings, this.#capture] = [lane, settings, capture];
    this.#withdraw = closeAfterTest(
      (test) => this.closeAfter(test),
      () => this.closeNow(),
    );
  }

  get captured(): Captured {
    return this.read('captured', this.#capture);
  }

  get storyboard(): string {
    if (!this.#settings.storyboard)
      throw new Error('screen.storyboard is not recorded. Pass { storyboard: true } to renderScreen.');
    return this.read('storyboard', () => formatStoryboard(this.#panels));
  }

  start(element: ReactNode): Promise<void> {
    // The render is not queued, so that the work which a store started goes straight on under this screen's clock.
    this.#lane.app.render(element);
    return this.step(this.opener, 'start', () => this.#lane.settle());
  }

  rerender(element: ReactNode): Promise<void> {
    return this.step('rerender()', 'rerender', () => this.#change(() => this.#lane.app.render(element)));
  }

  run(callback: () => unknown): Promise<void> {
    return this.step('run()', 'run', () => this.#change(() => this.#lane.app.act(callback)));
  }

  advance(milliseconds: number): Promise<void> {
    const { scope } = this.#lane.app;
    const advance = async (): Promise<void> => {
      if (this.#settings.clock === 'real')
        throw new TypeError("advance() needs the virtual clock, and this screen has { clock: 'real' }.");
      if (!Number.isFinite(milliseconds) || milliseconds < 0)
        throw new RangeError(`advance() needs milliseconds, 0 or more, not ${milliseconds}.`);
      await (scope.isOpen ? this.#lane.advance(milliseconds) : advanceLeftovers(scope, milliseconds));
    };
    return scope.isOpen
      ? this.step(`advance(${milliseconds})`, `advance ${milliseconds} ms`, advance)
      : advance();
  }

  override close(): Promise<void> {
    this.#withdraw();
    return super.close();
  }

  #change(work: () => void): Promise<void> {
    return this.#lane.change(() => {
      this.noteInput();
      work();
    });
  }

  protected override onStep(title: string): void {
    const { storyboard } = this.#settings;
    if (!storyboard) return;
    const frame = this.#lane.picture[storyboard === 'styled' ? 'styled' : 'frame'];
    // A flow that is written for both lanes waits after most keys. In process such a wait changes nothing, and gets no panel.
    if (!title.startsWith('wait for') || frame !== this.#panels.at(-1)?.frame)
      this.#panels.push({ title, frame });
  }
}
