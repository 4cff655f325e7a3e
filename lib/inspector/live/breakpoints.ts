import { runSync } from '../../base/task.js';
import { knownSession } from '../../console/session.js';
import { type FrameView, MovingView } from '../../recording/frame-view.js';
import type { Rewind } from '../../rewind/api.js';
import type { Parts } from '../../rewind/internals.js';
import { watchCondition, type Watcher } from '../queries/watchers.js';
import type { Breakpoint, Mark } from '../types.js';

/** A game's breakpoints. Those of its viewers and of its console are one list, which either can read and clear. */
export class Breakpoints {
  private readonly all = new Map<Breakpoint, () => void>();
  /** The removers that it has put in the console's list. */
  private readonly shared = new WeakSet<() => void>();
  private nextId = 1;

  constructor(
    private readonly rewind: Rewind,
    private readonly parts: Parts,
    private readonly onHit: (mark: Mark) => void,
  ) {}

  list(): Breakpoint[] {
    this.share();
    return [...this.all.keys()];
  }

  add(description: Omit<Breakpoint, 'id'>, watcher: Watcher): number {
    const id = this.arm(description, watcher);
    this.share();
    return id;
  }

  remove(isUnwanted: (breakpoint: Breakpoint) => boolean): void {
    for (const [breakpoint, disarm] of this.all) {
      if (!isUnwanted(breakpoint)) continue;
      disarm();
      this.all.delete(breakpoint);
      if (!this.has(breakpoint.text)) knownSession(this.rewind)?.breakpoints.delete(breakpoint.text);
    }
  }

  /** Takes over the console's own, so that they leave marks too, and tells it of the rest. It may be older or newer than this. */
  share(): void {
    const session = knownSession(this.rewind);
    if (!session) return;
    const { breakpoints: theirs, ownBreakpoints } = session;
    for (const [text, remove] of theirs) {
      if (this.shared.has(remove)) continue;
      remove();
      const id = this.has(text) ? undefined : this.arm({ text }, watchCondition(text));
      ownBreakpoints.set(text, () => this.remove((each) => each.id === id));
    }
    for (const { text } of this.all.keys()) {
      const remove = (): void => this.remove((each) => each.text === text);
      this.shared.add(remove);
      theirs.set(text, remove);
    }
  }

  private has(text: string): boolean {
    return [...this.all.keys()].some((each) => each.text === text);
  }

  private arm(description: Omit<Breakpoint, 'id'>, watcher: Watcher): number {
    const { recorder, timeline } = this.parts;
    let lastTip: FrameView | undefined;
    // It pauses the game itself, since the rewind's own rule would miss a value that changes two frames running.
    const disarm = this.rewind.breakWhen(() => {
      const { branch } = recorder;
      const { tip } = branch;
      const previous = tip.frame - 1;
      if (tip !== lastTip) watcher.start(branch.ring.chunkAt(previous) && new MovingView(branch).at(previous));
      lastTip = tip;
      if (runSync(watcher.sees(tip))) {
        this.onHit({ frame: tip.frame, kind: 'breakpoint', text: description.text });
        timeline.pause();
      }
      return false;
    });
    this.all.set({ id: this.nextId, ...description }, disarm);
    return this.nextId++;
  }
}
