import { Root } from '../capture/root.js';
import { Branch } from './branch.js';
import { advance } from './recorder.js';
import type { Timeline } from './timeline.js';

/** Compares the live state with how it was a moment ago. It has a branch of its own, so the history is left alone. */
export class Probe {
  private readonly roots = new Map<string, Root>();
  /** Made at the first scan. It gets a frame for each scan that finds a change. */
  private branch: Branch | undefined;

  constructor(
    private readonly timeline: Timeline,
    private readonly parts: ReadonlyMap<string, object>,
  ) {}

  /** About how many objects a scan reads. */
  get size(): number {
    return this.timeline.shownBranch.capture.dictionary.rowCount;
  }

  /** Whether anything has changed since the last scan. When in doubt, it has. */
  scan(): boolean {
    const { recorder, roots } = this.timeline;
    const limits = { maxFrames: 2, maxBytes: Number.MAX_SAFE_INTEGER };
    const branch = (this.branch ??= new Branch({ ...recorder.settings, ...limits, roots: this.roots }));
    this.followRoots();
    try {
      advance(branch, roots, 'outside');
      if (branch.ring.last >= 0 && branch.capture.writer.out.length === 0) return false;
      branch.commit();
      branch.evict();
    } catch {
      // The next frame's scan meets the same fault, and reports it.
      this.dispose();
    }
    return true;
  }

  /** Puts back the state of the last scan. Returns whether anything had changed. */
  undo(): boolean {
    const { timeline, branch } = this;
    if (!branch || !this.scan() || branch !== this.branch) return false;
    const before = branch.resolveFrame(branch.ring.last - 1);
    const failure = timeline.during('a restore', () => timeline.restorer.show(before, undefined));
    if (!timeline.paused) timeline.restorer.reset();
    if (failure) throw failure;
    return true;
  }

  dispose(): void {
    this.branch?.dispose();
    this.branch = undefined;
  }

  private followRoots(): void {
    const { table } = this.timeline.roots;
    for (const name of this.roots.keys()) if (!table.has(name)) this.roots.delete(name);
    for (const [name, root] of table) {
      const part = this.parts.get(name);
      if (!part) this.roots.set(name, root);
      else if (!this.roots.has(name)) this.roots.set(name, new Root(name, part, root.policy));
    }
  }
}
