import { createRedactor } from '../../ndjson/redact/redactor.js';
import type { TextBlock } from '../internals/adapter.js';
import type { Settings } from '../options.js';

/** Replaces paths and IDs in Ink's text before it is measured, so that their length can't move a wrap or a border. */
export class TextRedaction {
  readonly #redactor: { text(text: string): string };
  readonly #lastSeen = new WeakMap<object, string>();

  constructor({ paths, redact }: Pick<Settings, 'paths' | 'redact'>) {
    this.#redactor = createRedactor({
      defaults: redact !== false,
      ...(redact === true ? {} : redact),
      paths,
    });
  }

  /** Escape sequences are split off first, since the letter that ends one would seem to be part of the path after it. */
  text(text: string): string {
    return text
      .split(/(\x1b\[[\d;:?]*[A-Za-z])/)
      .map((part, index) => (index % 2 === 0 ? this.#redactor.text(part) : part))
      .join('');
  }

  /** A link's target is added while painting, and takes no room. */
  links(painted: string): string {
    return painted.replace(/(?<=\x1b\]8;[^;\x07\x1b]{0,256};)[^\x07\x1b]+/g, (target) =>
      this.#redactor.text(target),
    );
  }

  apply(blocks: readonly TextBlock[]): void {
    for (const block of blocks) {
      const { pieces } = block;
      const written = pieces.map((piece) => piece.written);
      const seen = (): string => JSON.stringify(pieces);
      if (this.#lastSeen.get(block.key) === seen()) continue;
      this.#redactPieces(written).forEach((shown, index) => (pieces[index]!.shown = shown));
      this.#lastSeen.set(block.key, seen());
      block.remeasure();
    }
  }

  /** JSX splits `{dir}/app.json` in two, so the whole is redacted, and the result shared out among the pieces. */
  #redactPieces(written: string[]): string[] {
    const whole = written.join('');
    const redacted = this.text(whole);
    if (redacted === whole) return written;
    const shown: string[] = [];
    let [from, to] = [0, 0];
    for (const piece of written.slice(0, -1)) {
      from += piece.length;
      // If the later pieces, redacted by themselves, are the end of the result, this piece ends where they start.
      // If not, a value spans the boundary, and a later piece gets all of it.
      const rest = this.text(whole.slice(from));
      const end = redacted.endsWith(rest) ? Math.max(to, redacted.length - rest.length) : to;
      shown.push(redacted.slice(to, end));
      to = end;
    }
    return [...shown, redacted.slice(to)];
  }
}
