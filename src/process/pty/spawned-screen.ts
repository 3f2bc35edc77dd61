import { cleanUpLater } from '../../host/cleanup.js';
import type { TestOutcome } from '../../host/lifetime.js';
import { Driver } from '../../screen/driver/driver.js';
import type { Condition, WaitOptions } from '../../screen/screen.js';
import { type Launch, LaunchError } from '../launch.js';
import { sendSignal } from '../process-tree.js';
import type { Sandbox } from '../sandbox.js';
import { PtyLane, type PtySettings } from './lane.js';

/**
 * Drives an app under a pseudo-terminal. Closing it kills the app and all
 * that the app started.
 */
export class SpawnedScreen extends Driver {
  readonly #launch: Launch;
  readonly #lane: PtyLane;
  /** The app had yet to paint when it was handed to the test, and the test has not waited for it since. */
  #isLate = false;

  private constructor(launch: Launch, lane: PtyLane, waitTimeout: number) {
    super(lane, waitTimeout);
    [this.#launch, this.#lane] = [launch, lane];
    cleanUpLater(
      () => lane.stopNow(),
      (test) => this.#closeAndKeepCast(test),
      () => this.closeNow(),
    );
  }

  /** @internal */
  static async start(launch: Launch, settings: PtySettings, waitTimeout: number): Promise<SpawnedScreen> {
    const lane = new PtyLane(launch, settings);
    const screen = new SpawnedScreen(launch, lane, waitTimeout);
    await screen.step('spawnScreen()', 'start', async () => {
      screen.#isLate = !(await lane.pace.start(() => screen.#isBlank()));
    });
    // node-pty has forked by the time that it finds this out, so it can only print it.
    const failure = lane.exit?.exitCode === 1 && /^(execvp\(3\)|chdir\(2\)) failed.*/.exec(screen.frame);
    if (!failure) return screen;
    await screen.waitForExit();
    throw new LaunchError(launch.title, failure[0]);
  }

  /** Gives the ID of the app's process. */
  get pid(): number {
    return this.#lane.app.terminal.pid;
  }

  /** Gives the sandbox that the app runs in. Reading it throws after `sandbox: false`. */
  get sandbox(): Sandbox {
    if (!this.#launch.sandbox) throw new Error('This command runs with sandbox: false.');
    return this.#launch.sandbox;
  }

  /**
   * Sends a signal to the app's own process at once, and waits for its reaction. With no argument, it sends
   * SIGTERM.
   */
  async kill(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    if (this.#lane.exit) return;
    sendSignal(this.pid, signal);
    await this.step(`kill("${signal}")`, `kill ${signal}`, () => {
      this.expectEnd(signal);
      return this.#lane.pace.settle();
    });
  }

  override waitFor(condition: Condition, options?: WaitOptions): Promise<void> {
    this.#isLate = false;
    return super.waitFor(condition, options);
  }

  protected override read<Value>(part: string, look: () => Value): Value {
    if (part !== 'exit' && this.#isLate && !this.#lane.exit && this.#isBlank()) {
      throw new Error(
        `screen.${part} was read before ${this.#launch.title} had painted. It was still waiting or working when ` +
          'spawnScreen returned. Give spawnScreen a longer timeout, or call waitFor first.',
      );
    }
    return super.read(part, look);
  }

  #isBlank(): boolean {
    return this.#lane.picture.frame.trim() === '';
  }

  async #closeAndKeepCast(test: TestOutcome): Promise<void> {
    let hasFailed = true;
    try {
      await this.closeAfter(test);
      hasFailed = test.failed;
    } finally {
      if (hasFailed)
        console.error(`Replay this test's terminal: asciinema play ${this.#lane.app.cast.save(test.name)}`);
    }
  }
}
