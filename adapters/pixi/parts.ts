import type { Container } from './types.js';

/** The objects that these containers hold under that key. */
export function partsOf(containers: readonly Container[], key: string): object[] {
  return containers.flatMap((container) => (Reflect.get(container, key) as object | null | undefined) ?? []);
}
