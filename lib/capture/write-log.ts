import { IntStack } from '../store/int-stack.js';
import { addWatcher, removeWatcher, type Watched, type Watcher } from './watch.js';

class Watch implements Watcher {
  next: Watcher | undefined = undefined;
  isQueued = false;
  reshaped = false;

  constructor(
    readonly watched: Watched,
    private readonly handle: number,
    private readonly queue: IntStack,
  ) {}

  written(reshaped: boolean): void {
    if (reshaped) this.reshaped = true;
    if (this.isQueued) return;
    this.isQueued = true;
    this.queue.push(this.handle);
  }
}

/** The Tracked variables and proxied objects of one capture, and which of them were written since its last scan. */
export class WriteLog {
  readonly written = new IntStack();
  private readonly watches: (Watch | undefined)[] = [];

  watch(handle: number, watched: Watched): void {
    while (this.watches.length <= handle) this.watches.push(undefined);
    addWatcher(watched, (this.watches[handle] = new Watch(watched, handle, this.written)));
  }

  unwatch(handle: number): void {
    const watch = handle < this.watches.length ? this.watches[handle] : undefined;
    if (!watch) return;
    removeWatcher(watch.watched, watch);
    this.watches[handle] = undefined;
  }

  /** Takes a handle that came from `written` off the log, and says what is to be done with it. */
  take(handle: number): 'compare' | 'review' | 'nothing' {
    const watch = this.watches[handle];
    if (!watch?.isQueued) return 'nothing';
    const { reshaped } = watch;
    watch.isQueued = watch.reshaped = false;
    return reshaped ? 'review' : 'compare';
  }

  markAll(reshaped: boolean): void {
    for (const watch of this.watches) watch?.written(reshaped);
  }

  dispose(): void {
    this.watches.forEach((_, handle) => this.unwatch(handle));
  }
}
