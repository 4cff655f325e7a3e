/** Maps key codes to actions. Returns a function to call once a tick, which says which actions are on. */
export function watchKeys<Action extends string>(bindings: Record<Action, string[]>): () => Record<Action, boolean> {
  const entries = Object.entries<string[]>(bindings);
  const held = new Set<string>();
  // A quick tap can begin and end between two ticks.
  const tapped = new Set<string>();

  addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (!entries.some(([, codes]) => codes.includes(event.code))) return;
    event.preventDefault();
    held.add(event.code);
    tapped.add(event.code);
  });
  addEventListener('keyup', (event) => held.delete(event.code));
  addEventListener('blur', () => held.clear());

  return () => {
    const on = entries.map(([action, codes]) => [action, codes.some((code) => held.has(code) || tapped.has(code))]);
    tapped.clear();
    return Object.fromEntries(on);
  };
}
