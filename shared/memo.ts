/** Remembers a result for as long as its immutable argument lives. */
export function memoByObject<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  // V8 inlines `get`, and these are asked in the hottest loops.
  return (key) => results.get(key) ?? results.getOrInsertComputed(key, compute);
}

const TEXTS_REMEMBERED = 100_000;

export function memoByText<V>(compute: (text: string) => V): (text: string) => V {
  const results = new Map<string, V>();
  return (text) => {
    if (results.size > TEXTS_REMEMBERED) results.clear();
    return results.get(text) ?? results.getOrInsertComputed(text, compute);
  };
}
