// Reads what React holds for the components inside a canvas. Nothing here writes to React.
import { _roots } from '@react-three/fiber';
import { has } from '../shared/checks.js';
import type { Fiber, Hook, Store } from './types.js';

/** What React has rendered: for each component and element, its name and the values that a rewind cannot put back. */
export class Rendered {
  readonly parts: { name: string; identity: unknown; values: unknown[] }[] = [];
}

export interface Tree {
  readonly rendered: Rendered;
  /** For each component that calls `useFrame`, the objects in its hooks, its props and its contexts. */
  readonly components: Record<string, unknown[][]>;
}

export function rootFiberOf(store: Store): Fiber | undefined {
  const root = [..._roots.values()].find((each) => (each.store as unknown) === store);
  return (root?.fiber as { current?: Fiber } | undefined)?.current;
}

/** `frameRefs` are the refs in which `useFrame` keeps the game's callbacks. */
export function readTree(store: Store, frameRefs: ReadonlySet<unknown>): Tree {
  const tree: Tree = { rendered: new Rendered(), components: {} };
  function visit(first: Fiber | null | undefined, owner: string): void {
    for (let fiber = first; fiber; fiber = fiber.sibling) {
      const hooks = hooksOf(fiber);
      const name = nameOf(fiber.type) ?? owner;
      if (typeof fiber.type === 'string') {
        const values = Object.values(fiber.memoizedProps).flat().filter(isPrimitive);
        tree.rendered.parts.push({ name: `<${fiber.type}> in <${owner}>`, identity: fiber.stateNode, values });
      } else if (hooks.length > 0) {
        const callsUseFrame = hooks.some(({ memoizedState }) => frameRefs.has(memoizedState));
        const values = hooks.filter(isState).map(({ memoizedState }) => memoizedState);
        if (callsUseFrame) {
          const held = [...hooks.map(keptBy), ...givenTo(fiber)];
          (tree.components[name] ??= []).push(held.filter((value) => isObject(value) && !frameRefs.has(value)));
          values.push(...Object.values(fiber.memoizedProps).filter(isPrimitive));
        }
        // React keeps two copies of a fiber and of its hooks, which share each queue and each ref.
        const identity =
          hooks.find(isState)?.queue ?? hooks.find(({ memoizedState }) => frameRefs.has(memoizedState))?.memoizedState;
        if (identity) tree.rendered.parts.push({ name: `<${name}>`, identity, values });
      }
      visit(fiber.child, name);
    }
  }
  visit(rootFiberOf(store), 'Canvas');
  return tree;
}

/** Says how React's present differs from a frame's, if it does. */
export function describeChanges(then: Rendered, now: Rendered): string[] {
  const before = new Map(then.parts.map((part) => [part.identity, part]));
  const changes = now.parts.flatMap(({ name, identity, values }) => {
    const old = before.get(identity);
    before.delete(identity);
    if (!old) return `mounted ${name}`;
    return isSameList(old.values, values) ? [] : `changed the state or props of ${name}`;
  });
  return [...new Set([...changes, ...[...before.values()].map(({ name }) => `unmounted ${name}`)])];
}

export function isSameList(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((value, index) => Object.is(value, b[index]));
}

function hooksOf({ memoizedState: first }: Fiber): Hook[] {
  const hooks: Hook[] = [];
  if (isObject(first) && 'queue' in first && 'next' in first)
    for (let hook: Hook | null = first as Hook; hook; hook = hook.next) hooks.push(hook);
  return hooks;
}

function isState({ queue }: Hook): boolean {
  return has(queue, 'function', 'dispatch');
}

function keptBy(hook: Hook): unknown {
  const { memoizedState: kept, queue } = hook;
  if (queue) return isState(hook) ? kept : undefined;
  // `useMemo` keeps its value beside its dependencies. Of the rest, only a ref has `current`.
  if (Array.isArray(kept)) return kept[0];
  return isObject(kept) && 'current' in kept ? kept : undefined;
}

function givenTo({ memoizedProps, dependencies }: Fiber): unknown[] {
  const { children, ...props } = memoizedProps;
  const given = Object.values(props);
  for (let context = dependencies?.firstContext; context; context = context.next) given.push(context.memoizedValue);
  return given;
}

/** `memo` and `forwardRef` wrap a component's function. */
function nameOf(type: unknown): string | undefined {
  if (typeof type === 'function') return (type as { displayName?: string }).displayName ?? (type.name || 'Anonymous');
  return isObject(type) && 'render' in type ? nameOf(type.render) : undefined;
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

function isPrimitive(value: unknown): boolean {
  return Object(value) !== value;
}
