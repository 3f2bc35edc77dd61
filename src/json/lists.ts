/** Adds to the list under `key`. `Map.groupBy` needs Node 21. */
export function append<K, T>(lists: Map<K, T[]>, key: K, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** The items of a key that takes one value or a list. */
export function listOf<T>(value: T | readonly T[] | undefined): readonly T[] {
  return value === undefined ? [] : Array.isArray(value) ? value : [value as T];
}

/** How many items pass the test, in a list where all those come first. It is a binary search. */
export function countLeading<T>(items: readonly T[], isLeading: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isLeading(items[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Whether the lists hold the same texts, but not all in the same order. */
export function isReordered(lists: readonly (readonly string[])[]): boolean {
  const count = (each: typeof lists): number => new Set(each.map((list) => list.join())).size;
  return count(lists) > 1 && count(lists.map((list) => list.toSorted())) === 1;
}
