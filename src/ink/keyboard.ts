import type { App } from './app.js';
import { Clock } from './scope/clock.js';

/** Keys on their way to an app. As in a terminal, they wait while nothing reads stdin. */
export class Keyboard {
  readonly #app: App;
  readonly #waiting: { bytes: string | Buffer; name: string | undefined }[] = [];

  constructor(app: App) {
    this.#app = app;
  }

  get unread(): string[] {
    return this.#waiting.flatMap(({ name }) => name ?? []);
  }

  /** Bytes with no name may go unread. */
  send(bytes: string | Buffer, name?: string): void {
    // Out of raw mode, the tty turns Ctrl+C into a signal.
    if (bytes.includes('\x03') && !this.#app.input.isRaw)
      this.#app.act(() => this.#app.terminate({ exitCode: null, signal: 'SIGINT' }));
    else this.#waiting.push({ bytes, name });
  }

  /** Hands the next key over, if there is one and the app can take it. */
  deliver(): boolean {
    const app = this.#app;
    const answers = app.input.takeAnswers();
    if (answers) {
      app.act(() => app.input.deliver(answers));
      return true;
    }
    const child = this.#waiting.length > 0 ? app.input.waitingBorrower : undefined;
    const key = child || app.input.hasReader ? this.#waiting.shift() : undefined;
    if (!key) return false;
    if (child) {
      app.act(() => child.deliver(String(key.bytes)));
      return true;
    }
    // An app's parser holds these bytes back on a timer, in case a longer sequence follows. None does, so the timer is fired.
    const held = /\x1b[[O]?$/.test(String(key.bytes)) ? new Clock(0) : undefined;
    app.act(() => {
      app.scope.escapeTimers = held;
      try {
        app.input.deliver(key.bytes);
      } finally {
        app.scope.escapeTimers = undefined;
      }
      while (held?.next) held.fire(held.next);
    });
    return true;
  }
}
