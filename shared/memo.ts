interface Keyed<K, V> {
  get(key: K): V | undefined;
  has(key: K): boolean;
  set(key: K, value: V): unknown;
}

export function getOrCreate<K, V>(map: Keyed<K, V>, key: K, create: () => NoInfer<V>): V {
  const found = map.get(key);
  if (found !== undefined || map.has(key)) return found as V;
  const created = create();
  map.set(key, created);
  return created;
}

/** Remembers a result for as long as its immutable argument lives. */
export function memoByObject<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => getOrCreate(results, key, () => compute(key));
}

const TEXTS_REMEMBERED = 100_000;

export function memoByText<V>(compute: (text: string) => V): (text: string) => V {
  const results = new Map<string, V>();
  return (text) => {
    if (results.size > TEXTS_REMEMBERED) results.clear();
    return getOrCreate(results, text, () => compute(text));
  };
}
