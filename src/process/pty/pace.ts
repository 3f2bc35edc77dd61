import { howToAllow } from '../../screen/driver/checks.js';
import { GaveUp, type Input, inputLost } from '../../screen/driver/lane.js';
import type { Exit } from '../../screen/screen.js';
import { type Look, realNow } from '../../host/activity/activity.js';
import { Deadline } from '../../host/activity/deadline.js';
import { untilFirstFrame } from './first-frame.js';
import type { InputMode } from './pseudo-terminal.js';
import type { RunningApp } from './running-app.js';

/** Decides when an app can take input, and when it has finished reacting. */
export class Pace {
  #mode: { at: number; mode: InputMode } | undefined;
  #hasBeenRaw = false;
  /**
   * The mode, raw or not, in which input was last sent without proof that the app reads. While the terminal stays in
   * that mode, input is sent without waiting for proof.
   */
  #trustedRaw: boolean | undefined;
  #isRestless = false;
  #paintsSlowly: boolean | undefined;
  #settledAt = -1;

  constructor(
    private readonly app: RunningApp,
    private readonly timeout: number,
    /** Whether the test allows keys that nothing reads. */
    private readonly mayGoUnread: boolean,
  ) {}

  /** Nothing has been printed since the app last settled. */
  get isSettled(): boolean {
    return this.#settledAt === this.app.received;
  }

  /** Sends the input once the app is ready for it. In the middle of a run of keys, its paint is not waited for. */
  async send({ encode, onSent, isMidRun, isRelease = false }: Input): Promise<void> {
    if (this.app.exit && !isRelease) throw inputLost(this.app.exit);
    const mayGoUnread = this.mayGoUnread || isRelease;
    const mode = await this.#untilReady(String(encode()), mayGoUnread);
    if (!mode) {
      if (isRelease) return;
      throw inputLost(this.app.exit as Exit);
    }
    // Reading the mode took a while, and what the app read in that time must not pass for this input.
    const look = this.app.look();
    const bytes = encode();
    const input = String(bytes);
    onSent();
    const { received } = this.app;
    const fromPaintToTimer = look.resting ? realNow() - this.app.paintedAt + look.shortestSleep : Infinity;
    const isRead = mode.raw && !isSignal(input, mode);
    const wanted = look.bytesRead + (isRead ? Buffer.byteLength(bytes) : 1);
    const isOnlyEchoed = !mode.raw && !/[\r\n\x04]/.test(input) && !isSignal(input, mode);
    this.app.write(bytes);
    await this.settle({
      // Until its own timer runs out, an app takes Escape for the start of a sequence.
      horizon: input.endsWith('\x1b') ? escapeHorizon : isMidRun ? -1 : paintHorizon,
      isTaken: isOnlyEchoed
        ? () => !mode.echo || this.app.received > received
        : ({ bytesRead }) => bytesRead >= wanted,
      mustBeRead: isRead && !mayGoUnread,
      // The count of bytes read covers files too. So a busy app must also sleep for a while before the input counts as read.
      leastSleep: look.resting ? 0 : 50,
    });
    if (isRead && !isMidRun && !isRelease && this.app.received === received)
      await this.#untilSlowPaint(fromPaintToTimer);
  }

  /**
   * An app with a low frame rate holds a key's paint back for longer than `settle` waits. Its throttle shows as a timer
   * that began with the last paint. An animation has one too, but sets it again, and is not waited for a second time.
   */
  async #untilSlowPaint(fromPaintToTimer: number): Promise<void> {
    if (!(this.#paintsSlowly ?? fromPaintToTimer <= slowPaintHorizon)) return;
    const { app } = this;
    const { received } = app;
    await this.settle({ horizon: slowPaintHorizon, isOver: () => app.received > received });
    await this.settle();
    if (app.look().shortestSleep <= slowPaintHorizon) this.#paintsSlowly ??= false;
    else if (app.received > received) this.#paintsSlowly ??= true;
  }

  /** Waits for the first frame. Resolves to false if the app, which is not idle, has shown nothing in time. */
  async start(isBlank: () => boolean): Promise<boolean> {
    await this.settle();
    // An app that rests before it has printed anything may be between two steps of its start-up, so it must stay at rest.
    if (this.app.received === 0) await this.settle({ leastSleep: 50 });
    if (!isBlank()) return true;
    const outcome = await untilFirstFrame(this.app, isBlank, this.timeout);
    if (outcome === 'shown') await this.settle();
    return outcome !== 'late';
  }

  /** Waits until the app rests with no timer due soon. An app that animates always has one, and counts as settled once it has slept that long. */
  async settle(reaction: Reaction = {}): Promise<void> {
    await this.#untilReacted(reaction);
    if (reaction.horizon !== -1) this.#settledAt = this.app.received;
  }

  async #untilReacted({
    horizon = paintHorizon,
    isTaken = () => true,
    mustBeRead = false,
    leastSleep = 0,
    isOver = () => false,
  }: Reaction): Promise<void> {
    const { app } = this;
    const first = app.look();
    const deadline = new Deadline(this.timeout, first);
    let lastRest: { look: Look; at: number } | undefined;
    let slept = 0;
    let wasTaken = false;
    for (let look = first; !app.exit && !isOver(); look = await app.nextLook()) {
      if (!wasTaken && !app.hasUnsent && isTaken(look)) [wasTaken, slept, lastRest] = [true, 0, undefined];
      const isWorkedOut = this.#hasWorkedEnough(first, look);
      const isWhole = !app.isMidFrame && !app.hasUnsent;
      if (look.resting) {
        const at = realNow();
        if (lastRest) slept += Math.max(0, at - lastRest.at - awake(look) + awake(lastRest.look));
        lastRest = { look, at };
        if (isWhole && wasTaken && slept >= leastSleep && look.shortestSleep > horizon) return;
        // If a thread is asleep reading the terminal, there is no input left, or it would have woken.
        const isConsumed = wasTaken || !mustBeRead || look.reading !== 'no';
        if (isWhole && isConsumed && slept > Math.max(horizon, paintHorizon) + 50) return;
      }
      if (isWhole && (wasTaken || !mustBeRead) && isWorkedOut) return app.paintNow();
      if (!deadline.hasPassed(() => look)) continue;
      if (app.isMidFrame)
        throw GaveUp.because(
          `the app began a synchronized update, and had not ended it after ${this.timeout} ms`,
        );
      if (app.hasUnsent || (mustBeRead && !wasTaken))
        throw unread(`the app had not read the input after ${this.timeout} ms`);
      if (deadline.remaining < -this.timeout) return app.paintNow();
    }
  }

  /** The result is `undefined` if the app exits first. */
  async #untilReady(input: string, mayGoUnread: boolean): Promise<InputMode | undefined> {
    const { app } = this;
    const first = app.look();
    const deadline = new Deadline(this.timeout, first);
    let doubt: Deadline | undefined;
    for (let look = first; !app.exit; look = await app.nextLook()) {
      if (this.#hasWorkedEnough(first, look) || look.resting) {
        const mode = this.#modeAt(look);
        if (isSignal(input, mode) || this.#isSurelyReady(look, mode)) return mode;
        if (mode.raw || look.reading !== 'no') {
          // Either it polls for input, or it listens in line mode and may be about to leave that mode.
          // It gets only a quarter of the timeout to show which, because an app that polls never does, and its
          // first key always waits that long. An app that has left raw mode is likely to be between two prompts,
          // where an early key would be echoed or lost, so it gets three quarters.
          doubt ??= new Deadline(this.timeout * (this.#hasBeenRaw && !mode.raw ? 0.75 : 0.25), look);
          if (this.#trustedRaw === mode.raw || doubt.hasPassed(() => look)) {
            this.#trustedRaw = mode.raw;
            return mode;
          }
        } else if (mayGoUnread && look.shortestSleep > paintHorizon) return mode;
        else doubt = undefined;
      }
      if (deadline.hasPassed(() => look) && !doubt) {
        if (mayGoUnread) return this.#modeAt(look);
        throw unread(`the app was not reading its terminal, and had not started to after ${this.timeout} ms`);
      }
    }
    return undefined;
  }

  #isSurelyReady({ resting, reading, shortestSleep }: Look, { raw }: InputMode): boolean {
    this.#hasBeenRaw ||= raw;
    if (this.#trustedRaw !== raw) this.#trustedRaw = undefined;
    if (raw && !resting) return true;
    if (reading !== 'watching') return reading === 'blocked';
    // Input that comes early in line mode is echoed, and its Enter turns into a line feed.
    return raw || (!this.#hasBeenRaw && shortestSleep === Infinity);
  }

  /** Only the app changes the mode, so it is read again only if the app has run. */
  #modeAt({ worked }: Look): InputMode {
    if (this.#mode?.at !== worked) this.#mode = { at: worked, mode: this.app.terminal.inputMode() };
    return this.#mode.mode;
  }

  /** An app may never rest. CPU time, unlike the clock, measures its progress the same at any load. */
  #hasWorkedEnough(first: Look, look: Look): boolean {
    if (look.resting) this.#isRestless = false;
    const isEnough = look.worked - first.worked > (this.#isRestless ? 100 : 1500);
    this.#isRestless ||= isEnough && !look.resting;
    return isEnough;
  }
}

interface Reaction {
  /** Timers of up to this many milliseconds count as part of the reaction. */
  horizon?: number;
  isTaken?: (look: Look) => boolean;
  mustBeRead?: boolean;
  /** Milliseconds for which the app must sleep, even with no timer due. */
  leastSleep?: number;
  /** Ends the wait early. */
  isOver?: () => boolean;
}

/** Covers renderers that hold a paint back: Ink for 34 ms, Bubble Tea for 17. */
const paintHorizon = 100;
/** Covers Ink's `maxFps` down to 2. */
const slowPaintHorizon = 600;
/** Node's readline holds Escape for 500 ms, and ncurses for 1,000. */
const escapeHorizon = 1000;

function unread(reason: string): GaveUp {
  return new GaveUp(`gave up: ${reason}. ${howToAllow('unread-key')}`);
}

function awake({ worked, queued }: Look): number {
  return worked + queued;
}

function isSignal(input: string, { signals }: InputMode): boolean {
  return signals && /[\x03\x1a\x1c]/.test(input);
}
