/** What a `Map` or a `WeakMap` holds under `key`, created at first use. */
export function cached<K, V>(
  cache: Pick<Map<K, V>, 'get'> & { set(key: K, value: V): unknown },
  key: K,
  create: () => V,
): V {
  let value = cache.get(key);
  if (value === undefined) cache.set(key, (value = create()));
  return value;
}
