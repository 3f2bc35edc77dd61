import { setImmediate } from 'node:timers';
import { type Input, inputLost, type Lane, type Stall, type Wait } from '../../screen/driver/lane.js';
import type { InputModes } from '../../screen/keys.js';
import type { Exit, Picture } from '../../screen/screen.js';
import type { Launch } from '../launch.js';
import { isCrash } from './crash.js';
import { Display } from './display.js';
import { Pace } from './pace.js';
import { RunningApp } from './running-app.js';
import { untilExit, untilShown } from './waits.js';

export interface PtySettings {
  columns: number;
  rows: number;
  timeout: number;
  redact: (text: string) => string;
}

/** Reaches an app on a real terminal. */
export class PtyLane implements Lane {
  readonly app: RunningApp;
  readonly pace: Pace;
  /** A key is not sent until the app can read it. */
  readonly unread: readonly string[] = [];
  readonly notes: readonly string[];
  readonly #display: Display;
  /** A frame that a wait found and the app has already replaced. */
  #passed: Picture | undefined;

  constructor(launch: Launch, { columns, rows, timeout, redact }: PtySettings) {
    this.notes = [`Command: ${launch.title}`];
    this.app = new RunningApp(launch, columns, rows, (text) => this.#display.paint(redact(text)));
    this.pace = new Pace(this.app, timeout);
    try {
      // Last, so that xterm loads while the app starts.
      this.#display = new Display(columns, rows);
    } catch (error) {
      this.app.kill();
      throw error;
    }
  }

  get picture(): Picture {
    return this.#passed ?? this.#display.emulator;
  }

  get modes(): InputModes {
    return this.#display.emulator.modes;
  }

  get exit(): Exit | undefined {
    return this.app.exit;
  }

  get crash(): { error: unknown } | undefined {
    return this.app.fault;
  }

  get hasEndedInCrash(): boolean {
    return this.exit !== undefined && isCrash(this.exit, () => this.#display.emulator.frame.slice(-20_000));
  }

  beginStep(): void {
    this.#passed = undefined;
  }

  send(input: Input): Promise<void> {
    return this.pace.send(input);
  }

  async resize(columns: number, rows: number): Promise<void> {
    // Output for the old size is painted at the old size.
    await this.pace.settle({ horizon: -1 });
    if (this.exit) throw inputLost(this.exit);
    this.#display.emulator.resize(columns, rows);
    this.app.terminal.resize(columns, rows);
    this.app.cast.add('r', `${columns}x${rows}`);
    await this.pace.settle();
  }

  /** It starts to watch at once, since a frame may come and go while an earlier step is under way. */
  async until(wait: Wait): Promise<Stall | undefined> {
    const earlier = wait.afterSteps();
    const scene = { app: this.app, pace: this.pace, display: this.#display };
    const found = await (wait.condition === undefined ? untilExit(this.app, wait) : untilShown(scene, wait));
    await earlier;
    if (!found) {
      const detail = this.app.isMidFrame ? ', and the app has not ended its synchronized update' : '';
      return { kind: 'timeout', detail };
    }
    if (found === true) return undefined;
    this.#passed = found;
    setImmediate(() => (this.#passed = undefined));
    return undefined;
  }

  stop(): Promise<Exit> {
    this.stopNow();
    return this.app.ended;
  }

  stopNow(): void {
    this.app.kill();
  }
}
