import { append } from '../../../json/lists.js';
import type { Path } from '../../../json/selector.js';
import { isObject, type JsonObject } from '../../../json/value.js';
import { isTemplate } from '../placeholders.js';
import { Ruled } from './ruled.js';

/** Gives the only text that a golden's string can match, or `undefined` if it can match several. */
export type Resolve = (pattern: string) => string | undefined;

/** Finds the values that a pattern may match by its literal fields, so that it need not be tried against them all. */
export class Candidates {
  readonly #indexes = new Map<string, Map<string, number[]>>();
  readonly #all: number[];

  constructor(
    readonly values: readonly unknown[],
    readonly resolve: Resolve,
  ) {
    this.#all = [...values.keys()];
  }

  /** Positions in `values`, in order. Patterns with the same literal fields get the same array. */
  of(pattern: unknown): readonly number[] {
    if (this.values.length <= 2) return this.#all;
    const [paths, texts] = [[] as Path[], [] as string[]];
    const collect = (node: unknown, path: Path): void => {
      if (paths.length === MAX_FIELDS) return;
      if (isObject(node)) {
        for (const key of Object.keys(node)) if (!isTemplate(key)) collect(node[key], [...path, key]);
      } else if (Array.isArray(node)) node.forEach((item, at) => collect(item, [...path, at]));
      else {
        const text = typeof node === 'string' ? this.resolve(node) : String(node);
        if (text !== undefined) texts[paths.push(path) - 1] = text;
      }
    };
    collect(pattern, []);
    return this.#lookUp(paths, texts);
  }

  #lookUp(paths: Path[], texts: string[]): readonly number[] {
    const shape = JSON.stringify(paths);
    let index = this.#indexes.get(shape);
    if (!index) {
      // Each index reads every value, so with many shapes a few fields that they share have to do.
      if (this.#indexes.size >= MAX_INDEXES && paths.length > 1)
        return this.#lookUp(paths.slice(0, 1), texts.slice(0, 1));
      if (this.#indexes.size >= 2 * MAX_INDEXES) return this.#all;
      this.#indexes.set(shape, (index = new Map()));
      for (const [at, value] of this.values.entries()) append(index, keyOf(value, paths), at);
    }
    const found = index.get(texts.join('\0')) ?? NONE;
    const unsure = index.get(IN_ANY_ORDER);
    return unsure ? [...found, ...unsure].sort((a, b) => a - b) : found;
  }
}

const MAX_FIELDS = 24;
const MAX_INDEXES = 50;
const NONE: number[] = [];
/** The key of a value in which a path leads through an array whose items have no fixed places. */
const IN_ANY_ORDER = '\0\0in any order';

function keyOf(value: unknown, paths: Path[]): string {
  const texts: string[] = [];
  for (const path of paths) {
    let node = value;
    for (const step of path) {
      if (node instanceof Ruled && node.says.isUnordered) return IN_ANY_ORDER;
      if (node instanceof Ruled) node = node.value;
      node = typeof node === 'object' && node !== null ? (node as JsonObject)[step] : undefined;
    }
    if (node instanceof Ruled) node = node.value;
    texts.push(isObject(node) || Array.isArray(node) ? '' : String(node));
  }
  return texts.join('\0');
}
