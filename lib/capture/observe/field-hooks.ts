// To catch a write to a field, `why` puts an accessor in its place. Code that must run no getter can still read it here.

const getters = new WeakSet<object>();

export function markAsFieldHook(get: () => unknown): void {
  getters.add(get);
}

/** The value of an own field, hooked or not. A hook stays for good on an object that the update froze. */
export function valueIn({ get, value }: PropertyDescriptor): unknown {
  return get && getters.has(get) ? get() : value;
}
