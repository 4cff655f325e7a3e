// React compares each render with its own record of the elements: a tree of fibers. If the elements went back and the
// fibers did not, React would skip changes, or throw. So the fibers go back too, and with them useState and this.state.
import { isObject } from '../../base/check.js';
import { rewrittenCode } from '../../base/rewritten.js';
import type { Change } from './change-log.js';
import { FieldWatcher, type Watched } from './fields.js';

/** The parts of React's internals that are followed here. They are the same in React 18 and 19. */
interface Fiber {
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
  stateNode: unknown;
  ref: unknown;
  /** A function component's first hook. */
  memoizedState: unknown;
  updateQueue: { shared?: { pending: Update | null } } | null;
}

interface Hook {
  next: Hook | null;
  queue: { pending?: Update | null } | null;
  baseQueue: Update | null;
  /** An effect's `inst` holds its clean-up. */
  memoizedState: { inst?: unknown } | null;
}

/** Updates wait in a ring. */
interface Update {
  next: Update | null;
}

interface FiberRoot {
  current: Fiber;
  pendingLanes: number;
}

const CONTAINER_KEY = '__reactContainer$';
const INSTANCE_KEYS = ['props', 'state', 'context'];

/** Follows the React roots that render into the page. */
export class ReactTrees {
  /** Each with its tree at the last comparison, or undefined if a render was due then. */
  private readonly roots = new Map<FiberRoot, Fiber | undefined>();
  private readonly fields = new FieldWatcher(true);
  /** Each effect's clean-up at the last walk. Effects run after the render that has them, and nothing else shows that. */
  private cleanUps: [holder: { destroy?: unknown }, cleanUp: unknown][] = [];

  /** Whether the scan records React's own variables too, such as its queue of work. */
  get isInState(): boolean {
    const code = rewrittenCode();
    return code !== undefined && [...this.roots.keys()].every((root) => code.scopeOf(root.constructor) !== undefined);
  }

  /** Follows the element's root, if it is a container of React's. */
  notice(element: Element): void {
    const key = Object.keys(element).find((name) => name.startsWith(CONTAINER_KEY));
    const root = key && ((Reflect.get(element, key) as Fiber | null)?.stateNode as FiberRoot | undefined);
    if (root && !this.roots.has(root)) this.roots.set(root, undefined);
  }

  /** The changes since the last call. The trees are walked only if they may have any. */
  compare(hasMutations: boolean): Change[] {
    const mayDiffer = ([root, last]: [FiberRoot, Fiber | undefined]): boolean =>
      hasMutations || root.current !== last || root.pendingLanes !== 0;
    const hasRunEffect = this.cleanUps.some(([{ destroy }, last]) => destroy !== last);
    return hasRunEffect || [...this.roots].some(mayDiffer) ? this.fields.compare(this.walk()) : [];
  }

  reset(): void {
    this.fields.reset(this.walk());
  }

  private walk(): Watched {
    const watched: Watched = new Map();
    for (const root of this.roots.keys()) {
      this.roots.set(root, root.pendingLanes === 0 ? root.current : undefined);
      add(watched, root);
      for (const pending = [root.current]; pending.length > 0;) {
        const fiber = pending.pop()!;
        addFiber(watched, fiber);
        if (fiber.alternate) addFiber(watched, fiber.alternate);
        if (fiber.sibling) pending.push(fiber.sibling);
        if (fiber.child) pending.push(fiber.child);
      }
    }
    const holders = [...watched].filter(([, keys]) => keys.includes('destroy'));
    this.cleanUps = holders.map(([holder]) => [holder, Reflect.get(holder, 'destroy')]);
    return watched;
  }
}

function addFiber(watched: Watched, fiber: Fiber): void {
  const { stateNode, ref, updateQueue, memoizedState } = fiber;
  for (const object of [fiber, ref, updateQueue, updateQueue?.shared]) add(watched, object);
  addUpdates(watched, updateQueue?.shared?.pending);
  // A node holds its fiber and its props, with the handlers of its events.
  if (stateNode instanceof Node)
    watched.set(
      stateNode,
      Object.keys(stateNode).filter((key) => key.startsWith('__react')),
    );
  else if (isObject(stateNode) && 'updater' in stateNode) watched.set(stateNode, INSTANCE_KEYS);
  if (!isObject(memoizedState) || !('baseQueue' in memoizedState)) return;
  for (let hook = memoizedState as Hook | null; hook; hook = hook.next) {
    for (const object of [hook, hook.queue]) add(watched, object);
    if (isObject(hook.memoizedState) && 'create' in hook.memoizedState) add(watched, hook.memoizedState.inst);
    for (const update of [hook.queue?.pending, hook.baseQueue]) addUpdates(watched, update);
  }
}

function addUpdates(watched: Watched, first: Update | null | undefined): void {
  for (let update = first; update && !watched.has(update); update = update.next) add(watched, update);
}

function add(watched: Watched, object: unknown): void {
  if (isObject(object) && typeof object !== 'function' && !watched.has(object))
    watched.set(object, Object.keys(object));
}
