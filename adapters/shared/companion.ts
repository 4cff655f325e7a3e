import type { Rewind } from 'tickback';

/**
 * Adds a root that goes with the root `name`, which is removed again if that fails: half an engine must not be rewound.
 * Returns a function that untracks both.
 */
export function addCompanion(rewind: Rewind, name: string, suffix: string, add: (name: string) => void): () => void {
  try {
    add(name + suffix);
  } catch (error) {
    rewind.untrack(name);
    throw error;
  }
  return (): void => [name, name + suffix].forEach((root) => rewind.untrack(root));
}
