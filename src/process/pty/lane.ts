import { existsSync } from 'node:fs';
import { setImmediate } from 'node:timers';
import type { Theme } from '../../screen/color/palettes.js';
import type { Check, Fault } from '../../screen/driver/checks.js';
import {
  type Aftermath,
  type Input,
  inputLost,
  type Lane,
  type Stall,
  type Wait,
} from '../../screen/driver/lane.js';
import { textAbove } from '../../screen/formats/frame.js';
import type { Inspection } from '../../screen/inspection.js';
import type { Exit, Picture, TerminalState } from '../../screen/screen.js';
import { type Modes, terminalState } from '../../screen/terminal/modes.js';
import type { Launch } from '../launch.js';
import { readStat } from '../../host/activity/proc.js';
import { isCrash } from './crash.js';
import { Display } from './display.js';
import { findInk } from './find-ink.js';
import { Pace } from './pace.js';
import { RunningApp } from './running-app.js';
import { untilExit, untilShown } from './waits.js';

export interface PtySettings {
  columns: number;
  rows: number;
  timeout: number;
  theme: Theme;
  allow: readonly Check[];
  redact: (text: string) => string;
}

/** Reaches an app on a real terminal. */
export class PtyLane implements Lane {
  readonly app: RunningApp;
  readonly pace: Pace;
  /** A key is not sent until the app can read it. */
  readonly unread: readonly string[] = [];
  readonly notes: readonly string[];
  readonly allow: readonly Check[];
  readonly inspection: Inspection;
  /** React's warnings and caught errors don't leave the app's process. */
  readonly faults: readonly Fault[] = [];
  #wasKilled = false;
  readonly #display: Display;
  /** A frame that a wait found and the app has already replaced. */
  #passed: Picture | undefined;

  constructor(launch: Launch, { columns, rows, timeout, theme, allow, redact }: PtySettings) {
    this.allow = allow;
    this.inspection = { theme, allow, readArea: () => this.#display.area.read() };
    this.notes = [`Command: ${launch.title}`];
    this.app = new RunningApp(launch, columns, rows, (text) => this.#display.paint(redact(text)));
    this.pace = new Pace(this.app, timeout, allow.includes('unread-key'));
    // A sandbox kills what runs in it as it is removed.
    void this.app.ended.then(
      () => (this.#wasKilled ||= !!launch.sandbox && !existsSync(launch.sandbox.root)),
    );
    try {
      // Last, so that xterm loads while the app starts.
      this.#display = new Display(columns, rows, theme, () => findInk(launch));
    } catch (error) {
      this.app.kill();
      throw error;
    }
  }

  get picture(): Picture {
    return this.#passed ?? this.#display.emulator;
  }

  get scrolledAway(): string {
    return textAbove(this.#display.emulator);
  }

  get modes(): Modes {
    return this.#display.emulator.modes;
  }

  get terminal(): TerminalState {
    return terminalState(this.modes, this.app.terminal.inputMode().raw, this.#display.emulator.clears);
  }

  get aftermath(): Aftermath {
    const isEchoOff = !this.app.terminal.inputMode().echo;
    return { terminal: this.terminal, isEchoOff, isCursorHidden: !this.#display.emulator.cursor.visible };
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

  get wasStopped(): boolean {
    return this.#wasKilled && this.exit?.signal === 'SIGKILL';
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
    // The app may have died a moment ago, with the news still on its way. Linux shows that.
    const isGone = (): boolean =>
      process.platform === 'linux' && (readStat(this.app.terminal.pid)[0] ?? 'Z') === 'Z';
    this.#wasKilled ||= !this.exit && !isGone();
    this.app.kill();
  }
}
