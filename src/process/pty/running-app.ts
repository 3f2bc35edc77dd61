import { clearTimeout, setImmediate, setTimeout } from 'node:timers';
import type { Exit } from '../../screen/screen.js';
import type { Launch } from '../launch.js';
import { readStat } from '../../host/activity/proc.js';
import { killTree, sendSignal } from '../process-tree.js';
import { type Activity, activityFromSilence, type Look, realNow } from '../../host/activity/activity.js';
import { activityFromProc } from '../../host/activity/linux-activity.js';
import { processLeftover } from '../leftovers/leftover.js';
import { clearAwayIfKilled } from '../leftovers/watcher.js';
import { Asciicast } from './asciicast.js';
import { FrameGate } from './frame-gate.js';
import { PseudoTerminal } from './pseudo-terminal.js';

/** Shows output, and returns the terminal's answers to any queries in it. */
export type Paint = (text: string) => string;

/** An app on a PTY, whose output is painted one whole frame at a time. */
export class RunningApp {
  readonly terminal: PseudoTerminal;
  readonly cast: Asciicast;
  readonly ended: Promise<Exit>;
  exit: Exit | undefined;
  /** Why it was killed, if that was not asked for. */
  fault: { error: Error } | undefined;
  /** Characters received so far. */
  received = 0;
  paints = 0;
  /** The real time of the last paint. */
  paintedAt = -Infinity;
  /** Whether the app itself marked the last paint as a whole frame. */
  isPaintMarked = false;
  readonly paintListeners: Set<() => void> = new Set();

  readonly #gate: FrameGate;
  readonly #activity: Activity;
  readonly #unwatch: () => void;
  readonly #sleepers = new Set<() => void>();
  #unsent: Buffer = Buffer.alloc(0);
  #lastTraffic: number | undefined;
  #answer: { at: number; bytesRead: number } | undefined;
  /** An answer to a query, which waits for the app to rest. */
  #heldAnswer = '';
  #nextLook: Promise<Look> | undefined;
  #quietLooks = 0;
  #workedAtPaint = 0;
  /** `at` is when the app's next timer is due. It holds for as long as the app's CPU time stays at `worked`. */
  #alarm = { worked: 0, at: 0 };
  #isPainting = false;
  #hasProcesses = true;

  constructor(launch: Launch, columns: number, rows: number, paint: Paint) {
    this.cast = new Asciicast(launch.title, columns, rows);
    this.#gate = new FrameGate((text, isMarked) => {
      const answer = paint(text);
      this.paints++;
      this.paintedAt = realNow();
      this.isPaintMarked = isMarked;
      for (const listener of this.paintListeners) listener();
      this.#heldAnswer += answer;
      // Ink asks about the kitty protocol before it turns the echo off, so an answer that came at once would be shown.
      if (answer && !(isMarked && this.terminal.inputMode().echo)) this.#sendAnswer();
      this.#wake();
    });
    let end: (exit: Exit) => void;
    this.ended = new Promise((resolve) => (end = resolve));
    this.terminal = new PseudoTerminal(launch, columns, rows, {
      output: (text) => this.#receive(text),
      exit: (exit) => {
        this.exit = exit;
        // An empty group's number can go to another process, which must not be killed later.
        this.#hasProcesses &&= sendSignal(-this.terminal.pid, 0);
        if (!this.#hasProcesses) this.#unwatch();
        this.#gate.release();
        this.#wake();
        end(exit);
      },
    });
    this.#unwatch = clearAwayIfKilled(processLeftover(this.terminal.pid));
    this.#activity =
      activityFromProc(this.terminal.pid, this.terminal.path) ?? activityFromSilence(() => this.#lastTraffic);
  }

  get isMidFrame(): boolean {
    return this.#gate.isMidFrame;
  }

  /** Whether the kernel has yet to make room for some input. */
  get hasUnsent(): boolean {
    return this.#unsent.length > 0;
  }

  write(bytes: string | Buffer): void {
    this.cast.add('i', String(bytes));
    this.#unsent = Buffer.concat([this.#unsent, Buffer.from(bytes)]);
    this.#send();
  }

  /** Finds out what the app is doing now. If it is resting, all its output is painted first. */
  look(): Look {
    this.#send();
    this.terminal.drain();
    const look = this.#activity();
    if (this.terminal.drain()) look.resting = false;
    // An app that floods the terminal mostly waits for this process, and would never use up its CPU time.
    look.worked += this.received / 1000;
    const isDue = this.isMidFrame
      ? look.resting && this.#gate.endsInQuery
      : look.resting || look.worked - this.#workedAtPaint > restlessPaint;
    if (isDue) {
      this.#gate.release();
      this.#sendAnswer();
    }
    if (this.#hasNothingHeld()) this.#workedAtPaint = look.worked;
    // The kernel hands input over a moment after it is written, and until then the app only seems to rest.
    if (
      this.#answer &&
      look.bytesRead <= this.#answer.bytesRead &&
      realNow() - this.#answer.at < answerDelivery
    ) {
      look.resting = false;
    }
    if (look.worked !== this.#alarm.worked) {
      const isTimed = look.resting && look.shortestSleep <= longestPause;
      if (look.resting) this.#alarm.worked = look.worked;
      this.#alarm.at = isTimed ? realNow() + look.shortestSleep : 0;
    }
    return look;
  }

  /**
   * Looks again once there is output. Linux sends no word when a process falls asleep, so without
   * output it looks again when the app's timer is due, or in a few milliseconds. That sets how soon
   * a state is seen, never which.
   */
  nextLook(): Promise<Look> {
    return (this.#nextLook ??= (async () => {
      await this.sleep(Math.max(this.#alarm.at - realNow(), Math.min(8, 1 + this.#quietLooks++ / 4)));
      await this.#whileComputing();
      // Lets a burst of output in before looking, and keeps the event loop turning.
      await new Promise((resolve) => setImmediate(resolve));
      this.#nextLook = undefined;
      return this.look();
    })());
  }

  /** A full look reads several files for each thread, so it is put off while one file shows that the app is running. */
  async #whileComputing(): Promise<void> {
    const end = realNow() + longestPause;
    // Traffic resets the count of quiet looks.
    while (this.#quietLooks > 0 && !this.exit && realNow() < end && readStat(this.terminal.pid)[0] === 'R')
      await this.sleep(Math.min(4, this.#quietLooks));
  }

  /** Until there is output, a paint or an exit, or for this many real milliseconds. */
  sleep(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.#sleepers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, Math.min(milliseconds, 2 ** 31 - 1));
      this.#sleepers.add(wake);
    });
  }

  #wake(): void {
    for (const wake of this.#sleepers) wake();
  }

  /** Kills the app and all that it started. */
  kill(): void {
    if (this.#hasProcesses) killTree(this.terminal.pid);
    this.#hasProcesses = false;
    this.#unwatch();
  }

  /** Paints the output of an app that doesn't come to rest. */
  paintNow(): void {
    if (!this.isMidFrame) this.#gate.release();
  }

  #hasNothingHeld(): boolean {
    return this.#gate.isEmpty && this.#heldAnswer === '';
  }

  #sendAnswer(): void {
    if (this.#heldAnswer === '' || this.exit) return;
    this.#answer = { at: realNow(), bytesRead: this.#activity().bytesRead };
    this.write(this.#heldAnswer);
    this.#heldAnswer = '';
  }

  #send(): void {
    if (!this.hasUnsent) return;
    const sent = this.terminal.write(this.#unsent);
    this.#unsent = this.#unsent.subarray(sent);
    if (sent > 0) this.#noteTraffic();
  }

  #noteTraffic(): void {
    this.#lastTraffic = realNow();
    this.#quietLooks = 0;
    this.#alarm.at = 0;
  }

  #receive(text: string): void {
    if (text === '' || this.fault) return;
    if ((this.received += text.length) > outputLimit) {
      this.fault = {
        error: new RangeError('The app printed more than 64 million characters, and was killed.'),
      };
      return this.kill();
    }
    this.cast.add('o', text);
    this.#noteTraffic();
    this.#gate.push(text);
    this.#wake();
    if (!this.#isPainting) void this.#paintWhenWhole();
  }

  async #paintWhenWhole(): Promise<void> {
    this.#isPainting = true;
    while (!this.#hasNothingHeld() && !this.exit) await this.nextLook();
    this.#isPainting = false;
  }
}

const outputLimit = 64_000_000;
/** Milliseconds. A thread with a longer timer is likely to be woken by something else first. */
const longestPause = 50;
/** CPU milliseconds after which unmarked output is painted, though the app has not rested. */
const restlessPaint = 1000;
/** How long an answer to a query may lie unread before the app is taken not to want it. */
const answerDelivery = 100;
