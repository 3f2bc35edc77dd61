import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { makeOutputFolder } from '../../host/output-folder.js';
import { realNow } from '../../host/activity/activity.js';

/** A run in asciinema's version 2 format: https://docs.asciinema.org/manual/asciicast/v2/ */
export class Asciicast {
  readonly #start: number = realNow();
  readonly #events: [seconds: number, kind: string, data: string][] = [];

  constructor(
    private readonly command: string,
    private readonly width: number,
    private readonly height: number,
  ) {}

  /** `kind` is output, input or resize. */
  add(kind: 'o' | 'i' | 'r', data: string): void {
    if (data) this.#events.push([Math.round(realNow() - this.#start) / 1000, kind, data]);
  }

  /** Writes it under `.inkproof/casts` and returns the path. */
  save(title: string): string {
    const { command, width, height } = this;
    const lines = [{ version: 2, width, height, command, title }, ...this.#events].map((line) =>
      JSON.stringify(line),
    );
    const text = `${lines.join('\n')}\n`;
    const name = title
      .toLowerCase()
      .replaceAll(/[^a-z\d]+/g, '-')
      .slice(0, 100)
      .replaceAll(/^-|-$/g, '');
    // One test can have several screens, and two tests can have one name.
    const suffix = createHash('sha256').update(text).digest('hex').slice(0, 8);
    const path = join(makeOutputFolder(process.cwd()), 'casts', `${name}-${suffix}.cast`);
    writeFileSync(path, text, { fsync: false });
    return path;
  }
}
