import type { Internals, Probe } from '../rewind/internals.js';
import { PAGE_ROOT } from './state.js';

/** Tells whether an input changed the game's roots, before any frame is stored. */
export class Changes {
  private readonly probe: Probe;
  private isWatching = false;

  constructor(internals: Internals) {
    this.probe = internals.createProbe([PAGE_ROOT]);
  }

  /** Takes the state as it is now to compare with, unless it has one. */
  watch(): void {
    if (!this.isWatching) this.probe.scan();
    this.isWatching = true;
  }

  /** Whether anything has changed since `watch`, or since this was last asked. When in doubt, it has. */
  any(): boolean {
    return !this.isWatching || this.probe.scan();
  }

  forget(): void {
    this.isWatching = false;
  }

  dispose(): void {
    this.probe.dispose();
  }
}
