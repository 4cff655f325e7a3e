import type { InputRecord, Targets } from './input-record.js';

/**
 * What Phaser and the game's listeners are handed in place of a DOM event. They write to it and keep it, so it is not the
 * record itself. The browser has finished with the real event, so there is no default left to prevent.
 */
export class PastEvent {
  /** Phaser's own mark for a key event that a listener has stopped. Were it missing, Phaser would add closures to set it. */
  cancelled = 0;

  constructor(record: InputRecord, targets: Targets) {
    const { targetId, changedTouches } = record;
    if (targetId !== undefined) Object.assign(this, { target: targets.elementOf(targetId) });
    Object.assign(this, record);
    if (changedTouches)
      Object.assign(this, { changedTouches: changedTouches.map((touch) => new PastEvent(touch, targets)) });
  }

  preventDefault(): void {}

  stopPropagation(): void {
    this.cancelled = -1;
  }

  stopImmediatePropagation(): void {
    this.cancelled = 1;
  }
}
