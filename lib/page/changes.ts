import { createRewind, type Rewind } from 'tickback';

/** Tells whether an input changed the game's roots, before any frame is stored. A second rewind does the comparing. */
export class Changes {
  /** For each of the game's roots, how to add it to another rewind. */
  private readonly roots = new Map<string, (probe: Rewind) => void>();
  private probe: Rewind | undefined;
  private isWatching = false;

  /** Follows the roots that are added to `rewind` from now on, by whomever. */
  constructor(rewind: Rewind) {
    const { track, proxy, bind, untrack } = rewind;
    const following =
      (add: Rewind['track']): Rewind['track'] =>
      (name, root, options) => {
        const result = add(name, root, options);
        this.setRoot(name, (probe) => probe.track(name, root, options));
        return result;
      };
    rewind.track = following(track);
    rewind.proxy = following(proxy);
    rewind.bind = (name, get, set, options): void => {
      bind(name, get, set, options);
      this.setRoot(name, (probe) => probe.bind(name, get, set, options));
    };
    rewind.untrack = (name): void => {
      untrack(name);
      this.setRoot(name, undefined);
    };
  }

  get rootNames(): string[] {
    return [...this.roots.keys()];
  }

  /** Takes the state as it is now to compare with, unless it has one. */
  watch(): void {
    if (this.isWatching) return;
    if (!this.probe) {
      const probe = (this.probe = createRewind({ maxFrames: 2, maxBytes: Number.MAX_SAFE_INTEGER }));
      this.roots.forEach((add) => add(probe));
    }
    this.probe.record();
    this.isWatching = true;
  }

  /** Whether anything has changed since `watch`, or since this was last asked. When in doubt, it has. */
  any(): boolean {
    if (!this.probe || !this.isWatching) return true;
    const { history, record } = this.probe;
    record();
    return history.diff(history.last - 1, history.last).length > 0;
  }

  forget(): void {
    this.isWatching = false;
  }

  dispose(): void {
    this.probe?.dispose();
    this.probe = undefined;
    this.forget();
  }

  private setRoot(name: string, add: ((probe: Rewind) => void) | undefined): void {
    if (add) this.roots.set(name, add);
    else this.roots.delete(name);
    this.dispose();
  }
}
