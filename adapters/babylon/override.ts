/** Gives `owner` other values for some fields or methods. Returns a function that leaves it exactly as it was. */
export function override<T extends object>(owner: T, fields: Partial<T>): () => void {
  const before = Object.keys(fields).map((key) => [key, Object.getOwnPropertyDescriptor(owner, key)] as const);
  Object.assign(owner, fields);
  return (): void => {
    // From the end, where deleting keeps an object fast.
    for (const [key, descriptor] of before.splice(0).reverse()) {
      if (descriptor) Object.defineProperty(owner, key, descriptor);
      else Reflect.deleteProperty(owner, key);
    }
  };
}

/** Runs `action`, and then undoes the overrides, however it ends. */
export function during(overrides: readonly (() => void)[], action: () => void): void {
  try {
    action();
  } finally {
    for (const undo of overrides) undo();
  }
}

export function doNothing(): void {}
