/**
 * Remembers something for each sequence of keys. Streams repeat a few layouts, and walking a trie with
 * `for…in` costs much less than listing and sorting an object's keys again.
 */
export class ShapeCache<T> {
  readonly #root = newNode<T>('');

  /** `budget.size` counts the nodes, so that the owner can start afresh when keys turn out to be data. */
  constructor(readonly budget: { size: number }) {}

  /** The entry for this object's keys, or `undefined` if `isRefused` holds for one that is new. */
  entryFor(object: object, isRefused?: (key: string) => boolean): { value: T | undefined } | undefined {
    let node = this.#root;
    for (const key in object) {
      let next = node.latest;
      if (next === undefined || next.key !== key) {
        next = node.next?.get(key);
        if (!next) {
          if (isRefused?.(key)) return undefined;
          next = newNode(key);
          if (node.latest) (node.next ??= new Map([[node.latest.key, node.latest]])).set(key, next);
          this.budget.size++;
        }
        node.latest = next;
      }
      node = next;
    }
    return node;
  }
}

export const MAX_CACHED_KEYS = 20_000;

interface Node<T> {
  key: string;
  latest: Node<T> | undefined;
  next: Map<string, Node<T>> | undefined;
  value: T | undefined;
}

function newNode<T>(key: string): Node<T> {
  return { key, latest: undefined, next: undefined, value: undefined };
}
