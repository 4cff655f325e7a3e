/** Runs `action` while some fields of `owner` have other values, and puts them back however it ends. */
export function replacing<T extends object>(owner: T, fields: Partial<T>, action: () => void): void {
  const before = Object.keys(fields).map((key) => [key, Object.hasOwn(owner, key), Reflect.get(owner, key)] as const);
  Object.assign(owner, fields);
  try {
    action();
  } finally {
    for (const [key, wasOwn, value] of before) {
      if (wasOwn) Reflect.set(owner, key, value);
      else Reflect.deleteProperty(owner, key);
    }
  }
}
