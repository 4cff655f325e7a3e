import { messageOf } from '../base/errors.js';
import type { Path } from '../base/path.js';
import type { LiveState } from '../edit/live-state.js';
import type { Edit } from '../edit/planner.js';
import type { Rewind } from '../rewind/api.js';

export interface Pin {
  readonly path: string;
  /** What it holds the value at, in words. */
  readonly text: string;
  /** The edits that hold the value now. */
  plan(): readonly Edit[];
}

/** What a pin is made from. */
export interface Hold {
  /** What the pin holds the value at. A function is called after the first plan has been made. */
  readonly text: string | (() => string);
  /** True to leave the value alone until after the next update. */
  readonly waits?: boolean;
  /** `path` leads to where the pinned entity is now. */
  plan(path: Path): readonly Edit[];
}

/** Values that are written again after each update. With none, the rewind has no hook to run. */
export class Pins {
  readonly all = new Map<string, Pin>();
  private removeHook: (() => void) | undefined;

  constructor(
    private readonly rewind: Rewind,
    private readonly state: LiveState,
    private readonly report: (text: string) => void,
  ) {}

  add(pin: Pin): void {
    this.all.set(pin.path, pin);
    this.removeHook ??= this.rewind.afterUpdate(() => this.hold());
  }

  remove(path: string): void {
    this.all.delete(path);
    if (this.all.size > 0) return;
    this.removeHook?.();
    this.removeHook = undefined;
  }

  clear(): void {
    for (const path of this.all.keys()) this.remove(path);
  }

  private hold(): void {
    for (const pin of this.all.values()) {
      try {
        this.state.apply(pin.plan());
      } catch (error) {
        this.remove(pin.path);
        this.report(`The pin on ${pin.path} was dropped. ${messageOf(error)}`);
      }
    }
  }
}
