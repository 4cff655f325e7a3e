import type { Rewind } from 'tickback';

/**
 * Adds the roots that go with the root `name`, each under `name` and a suffix. If one fails, all are removed again:
 * half an engine must not be rewound. Returns a function that untracks them all.
 */
export function addCompanions(
  rewind: Rewind,
  name: string,
  bySuffix: Readonly<Record<string, (name: string) => void>>,
): () => void {
  const added = [name];
  const untrack = (): void => added.forEach((root) => rewind.untrack(root));
  try {
    for (const [suffix, add] of Object.entries(bySuffix)) {
      add(name + suffix);
      added.push(name + suffix);
    }
  } catch (error) {
    untrack();
    throw error;
  }
  return untrack;
}
