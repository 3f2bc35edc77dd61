import stripAnsi from 'strip-ansi';
import { append } from '../../json/lists.js';
import { escapeRegExp } from '../../json/regex.js';
import type { Tree } from '../../ink/internals/react-tree.js';

/** What a state shows, without what varies in it. */
export interface View {
  /** Equal for two states with the same components and the same words. */
  key: string;
  /** The names of the app's components, outside lists. */
  shape: string;
  /** The words of each line outside lists, and of those in lists. A `*` stands for a number or for typed text. */
  fixed: string[];
  items: string[];
  /** The items again, by the list that they are in. */
  lists: Map<string, string[]>;
}

/** The texts that every field gets: an ordinary one, a number, a very long one, and one in wide characters. */
export const usualTexts = ['demo', '42', 'x'.repeat(130), '幅広い文字'] as const;
const MOST_REMEMBERED = 10_000;

export class Views {
  readonly #typed: RegExp;
  readonly #words = new Map<string, string>();

  /** `texts` are the user's own, which the explorer types too. */
  constructor(texts: readonly string[]) {
    const words = texts
      .flatMap((text) => text.match(/\p{L}{2,}/gu) ?? [])
      .map((word) => `\\b${escapeRegExp(word)}\\b`);
    this.#typed = new RegExp(['demo', 'xx', '幅', ...words].join('|'), 'i');
  }

  /** Whether the explorer has typed some of this text. */
  isTyped(text: string): boolean {
    return this.#typed.test(text);
  }

  of({ components, lines }: Tree): View {
    const names = components.flatMap(({ name, isApp, isInList }) => (isApp && !isInList ? name : []));
    const shape = [...new Set(names)].join();
    const [fixed, lists] = [[] as string[], new Map<string, string[]>()];
    for (const { text, list } of lines) {
      if (list === undefined) fixed.push(this.wordsOf(text));
      else append(lists, list, this.wordsOf(text));
    }
    const items = [...new Set([...lists.values()].flat())];
    return { key: [shape, ...plain(fixed), '', ...plain(items)].join('\n'), shape, fixed, items, lists };
  }

  wordsOf(text: string): string {
    if (!this.#words.has(text)) {
      if (this.#words.size > MOST_REMEMBERED) this.#words.clear();
      const words = stripAnsi(text).match(/[\p{L}\p{N}]+/gu) ?? [];
      const varies = (word: string): boolean => word.length < 2 || /\d/.test(word) || this.isTyped(word);
      const masked = words.map((word) => (varies(word) ? '*' : word.toLowerCase()));
      this.#words.set(text, masked.join(' ').replaceAll(/\*( \*)+/g, '*'));
    }
    return this.#words.get(text)!;
  }
}

/** The lines that have words, without their stars. */
export function plain(lines: readonly string[]): string[] {
  return lines.map((line) => line.replaceAll(/ ?\*/g, '').trim()).filter(Boolean);
}

/**
 * Whether a step has stayed on one screen. Its lists may grow, shrink or scroll.
 * A step that `edits`, such as an arrow or typing, may also change one other line.
 */
export function isSameScreen(from: View, to: View, edits: boolean): boolean {
  const [before, after] = [plain(from.fixed), plain(to.fixed)];
  const shared = before.filter((line) => after.includes(line)).length;
  const changed = Math.max(before.length, after.length) - shared;
  if (shared === 0 && from.shape !== to.shape) return false;
  if (edits) return changed <= 1;
  const holds = (one: View, other: View): boolean =>
    plain(other.items).every((item) => plain(one.items).includes(item));
  return changed === 0 && (holds(from, to) || holds(to, from) || isScrolled(from, to));
}

/** Whether two views have the same lines and lists, and each list has kept most of its items. */
export function isScrolled(one: View, other: View): boolean {
  if (one.shape !== other.shape || one.lists.size !== other.lists.size) return false;
  if (plain(one.fixed).join() !== plain(other.fixed).join()) return false;
  return [...one.lists].every(([list, items]) => {
    const [own, others] = [new Set(plain(items)), new Set(plain(other.lists.get(list) ?? []))];
    const shared = [...own].filter((item) => others.has(item)).length;
    return own.size + others.size === 0 || 2 * shared > Math.min(own.size, others.size);
  });
}
