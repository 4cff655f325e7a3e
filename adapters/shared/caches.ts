/** An engine's object, seen without its types: the game may have its own copy of the engine, of another version. */
export type Fields = Record<PropertyKey, unknown>;

/** A kind of object, and those of its keys that must not be recorded. */
export type CacheRule = readonly [isOwner: (owner: Fields) => unknown, keys: readonly string[]];

/** Makes an `ignore` function. It looks at the owner only for a key that some rule lists. */
export function ignoring(rules: readonly CacheRule[]): (owner: object, key: PropertyKey) => boolean {
  const byKey = new Map<PropertyKey, CacheRule[0][]>();
  for (const [isOwner, keys] of rules) for (const key of keys) byKey.set(key, [...(byKey.get(key) ?? []), isOwner]);
  return (owner, key): boolean => byKey.get(key)?.some((isOwner) => isOwner(owner as Fields)) ?? false;
}

/** Whether the object or its class has all these keys. It runs no getter. */
export function hasKeys(value: object, ...keys: string[]): boolean {
  return keys.every((key) => key in value);
}
