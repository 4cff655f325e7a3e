/** Runs `action` while some fields of `owner` have other values, and puts them back however it ends. */
export function replacing<T extends object>(owner: T, fields: Partial<T>, action: () => void): void {
  const before = Object.fromEntries(Object.keys(fields).map((key) => [key, Reflect.get(owner, key)]));
  Object.assign(owner, fields);
  try {
    action();
  } finally {
    Object.assign(owner, before);
  }
}
