/** Holds output back until it makes a whole frame. Apps mark frames with synchronized output (mode 2026). */
export class FrameGate {
  #held: string[] = [];
  /** The end of the held text, where a mark may have been cut in two. */
  #tail = '';
  #isMidFrame = false;

  constructor(private readonly paint: (text: string, isMarked: boolean) => void) {}

  get isEmpty(): boolean {
    return this.#held.length === 0;
  }

  /** The app has marked the start of a frame, and not yet its end. */
  get isMidFrame(): boolean {
    return this.#isMidFrame;
  }

  /** Whether the held text ends in a query, whose answer the app may be waiting for. */
  get endsInQuery(): boolean {
    return /\x1b\[[?>]?[\d;]*(?:[cntu]|\$p)$|;\?(?:\x07|\x1b\\)$/.test(this.#tail);
  }

  push(text: string): void {
    const offset = this.#tail.length;
    const searched = this.#tail + text;
    let done = offset;
    for (const { index, 0: mark } of searched.matchAll(/\x1b\[\?2026[hl]/g)) {
      const end = index + mark.length;
      if (end <= offset) continue;
      this.#isMidFrame = mark.endsWith('h');
      if (this.#isMidFrame) continue;
      this.paint(this.#held.splice(0).join('') + searched.slice(done, end), true);
      done = end;
    }
    if (done < searched.length) this.#held.push(searched.slice(done));
    this.#tail = searched.slice(-24);
  }

  /** Paints what is held, when the caller knows from elsewhere that the app has finished writing. */
  release(): void {
    if (!this.isEmpty) this.paint(this.#held.splice(0).join(''), false);
  }
}
