import { addWatcher, removeWatcher, type Watched, type Watcher } from './watch.js';

export class Watch implements Watcher {
  next: Watcher | undefined = undefined;
  isQueued = false;
  reshaped = false;

  /** `position` is the slot of a Tracked, and -1 for an object. */
  constructor(
    readonly watched: Watched,
    readonly handle: number,
    readonly position: number,
    private readonly log: WriteLog,
  ) {}

  written(reshaped: boolean): void {
    if (reshaped) this.reshaped = true;
    if (this.isQueued) return;
    this.isQueued = true;
    this.log.written[this.log.count++] = this;
  }
}

/** The Tracked variables and proxied objects of one capture, and which of them were written since its last scan. */
export class WriteLog {
  /** The first `count` are the log. One that is no longer queued has been unwatched. */
  readonly written: (Watch | undefined)[] = [];
  count = 0;
  private readonly watches: (Watch | undefined)[] = [];

  watch(handle: number, watched: Watched, position: number): void {
    while (this.watches.length <= handle) this.watches.push(undefined);
    addWatcher(watched, (this.watches[handle] = new Watch(watched, handle, position, this)));
  }

  unwatch(handle: number): void {
    const watch = handle < this.watches.length ? this.watches[handle] : undefined;
    if (!watch) return;
    removeWatcher(watch.watched, watch);
    watch.isQueued = false;
    this.watches[handle] = undefined;
  }

  markAll(reshaped: boolean): void {
    for (const watch of this.watches) watch?.written(reshaped);
  }

  dispose(): void {
    this.watches.forEach((_, handle) => this.unwatch(handle));
  }
}
