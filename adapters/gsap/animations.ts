import type { Animation } from './types.js';

/** Beyond this many, the animation that was first seen paused is let go. */
const MAX_KEPT = 256;

/**
 * Lists the root timeline's children. GSAP drops a child that has finished, but a game may hold it in a variable and
 * play it again. So those that a game is likely to hold stay recorded: the ones that it made at the start, or paused.
 */
export class Animations {
  readonly playing: Animation[] = [];
  readonly initial: Animation[] = [];
  readonly kept = new Set<Animation>();
  /** The functions that settle the promises of `then`. */
  readonly resolvers = new WeakSet<object>();
  private hasStarted = false;
  /** The root's children when they were last listed or restored. */
  private attached: Animation[] = [];

  constructor(private readonly root: Animation) {}

  /** In the restored frame, or in the one before it. */
  get isAnyAwaited(): boolean {
    return [...this.attached, ...childrenOf(this.root)].some(({ _prom }) => _prom);
  }

  list(): void {
    const { playing, kept } = this;
    this.attached = childrenOf(this.root);
    playing.length = this.attached.length;
    this.attached.forEach((child, index) => {
      playing[index] = child;
      if (child._prom) this.resolvers.add(child._prom);
      if (!this.hasStarted) this.initial.push(child);
      else if (child._ps && !this.initial.includes(child)) kept.add(child);
    });
    this.hasStarted = true;
    for (const oldest of kept) if (kept.size > MAX_KEPT) kept.delete(oldest);
  }

  /** A child that the restored frame does not have still points into the timeline, and so could not be played again. */
  detachStrays(): void {
    const attached = childrenOf(this.root);
    const members = new Set(attached);
    for (const child of this.attached)
      if (!members.has(child) && child.parent === this.root) child.parent = child._next = child._prev = null;
    this.attached = attached;
  }
}

function childrenOf({ _first }: Animation): Animation[] {
  const children: Animation[] = [];
  for (let child = _first; child; child = child._next) children.push(child);
  return children;
}
