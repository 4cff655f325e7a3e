import type { Container } from './types.js';

/** The objects that these containers hold under that key. */
export function partsOf(containers: readonly Container[], key: string): object[] {
  return containers.flatMap((container) => (Reflect.get(container, key) as object | null | undefined) ?? []);
}

/** The prototype of Pixi's own Container, whatever subclass this one is of. */
export function basePrototypeOf(container: object): object {
  const parent = Object.getPrototypeOf(container) as object;
  return 'addChild' in parent ? basePrototypeOf(parent) : container;
}

export function withDescendants(container: Container): Container[] {
  return [container, ...container.children.flatMap(withDescendants)];
}
