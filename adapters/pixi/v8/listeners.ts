interface Listener {
  context: unknown;
}

interface Emitter {
  _events?: Record<string, Listener | Listener[] | undefined>;
  on(event: string, listener: unknown, context: object): unknown;
}

/** Has each view listen to the emitter in its field `key`, where it has stopped since the restored frame. */
export function listenAgain(views: readonly object[], key: string, event: string, method: string): void {
  // A set for each emitter, since thousands of views may share one.
  const listening = new Map<Emitter, Set<unknown>>();
  for (const view of views) {
    const emitter = Reflect.get(view, key) as Emitter | null | undefined;
    if (!emitter?._events || !(method in view)) continue;
    if (!listening.has(emitter))
      listening.set(emitter, new Set([emitter._events[event] ?? []].flat().map(({ context }) => context)));
    if (!listening.get(emitter)!.has(view)) emitter.on(event, Reflect.get(view, method), view);
  }
}
