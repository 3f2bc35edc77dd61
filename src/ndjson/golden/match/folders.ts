import { append } from '../../../json/lists.js';
import { reach } from '../../../json/regex.js';
import { listFolders, listSpellings, type PathOptions, windowsRestOf } from '../../redact/paths.js';

/** The folders of one run, by the names that a golden has for them, such as `CWD`. */
export class Folders {
  readonly #options: PathOptions;
  readonly #plain = new Map<string, string[]>();
  /** Finding a folder's other spellings reads the file system, and most streams never need them. */
  #spelled: Map<string, RegExp> | undefined;
  #anyFolder: RegExp | undefined;

  constructor(options: PathOptions) {
    this.#options = options;
  }

  has(name: string): boolean {
    return this.plainOf(name).length > 0;
  }

  /** The longest folder of this name that starts at `start`, spelled plainly. */
  plainAt(name: string, text: string, start: number): string | undefined {
    for (const folder of this.plainOf(name))
      if (text.slice(start, start + folder.length) === folder) return folder;
    return undefined;
  }

  /** Where a folder of this name ends if one starts at `start`, and otherwise `start`. */
  endOf(name: string, text: string, start: number): number {
    const plain = this.plainAt(name, text, start);
    if (plain) return start + plain.length;
    const spelled = this.has(name) ? this.#spellings().get(name) : undefined;
    return spelled ? reach(spelled, text, start) : start;
  }

  /** A golden has forward slashes after a folder, also where a run on Windows has backslashes. */
  withForwardSlashes(text: string): string {
    if (!text.includes('\\')) return text;
    this.#anyFolder ??= new RegExp(
      [...this.#spellings().values()].map(({ source }) => source).join('|') || '(?!)',
      'g',
    );
    let [result, done] = ['', 0];
    for (const { index, 0: folder } of text.matchAll(this.#anyFolder)) {
      const end = index + folder.length;
      const rest = index < done ? '' : windowsRestOf(folder, text, end);
      if (rest === '') continue;
      result += text.slice(done, end) + rest.replace(/\\+/g, '/');
      done = end + rest.length;
    }
    return result + text.slice(done);
  }

  /** The folders of this name, as a path with forward slashes starts with them, longest first. */
  plainOf(name: string): string[] {
    let folders = this.#plain.get(name);
    if (folders) return folders;
    // Only these three need the environment, which is slow to read.
    const defaults = name === 'CWD' || name === 'HOME' || name === 'TMP';
    const own = listFolders({ ...this.#options, defaults }).filter(
      ([placeholder]) => placeholder === `<${name}>`,
    );
    this.#plain.set(name, (folders = own.map(([, folder]) => folder).sort((a, b) => b.length - a.length)));
    return folders;
  }

  #spellings(): Map<string, RegExp> {
    if (this.#spelled) return this.#spelled;
    const sources = new Map<string, string[]>();
    for (const { placeholder, source } of listSpellings(listFolders(this.#options)))
      append(sources, placeholder.slice(1, -1), source);
    return (this.#spelled = new Map(
      Array.from(sources, ([name, own]) => [name, new RegExp(own.join('|'), 'y')]),
    ));
  }
}
