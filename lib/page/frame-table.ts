import type { Internals } from '../rewind/internals.js';

/** Keeps a value for each frame beside the history. Two branches have the same value only for a frame that they share. */
export class FrameTable<T> {
  private readonly runs = new WeakMap<object, { values: Map<number, T>; first: number }>();

  constructor(private readonly internals: Pick<Internals, 'runOf' | 'history'>) {}

  get(frame: number): T | undefined {
    return this.runs.get(this.internals.runOf(frame))?.values.get(frame);
  }

  set(frame: number, value: T): void {
    const key = this.internals.runOf(frame);
    let run = this.runs.get(key);
    if (!run) this.runs.set(key, (run = { values: new Map(), first: frame }));
    run.values.set(frame, value);
    for (const { first } = this.internals.history; run.first < first; run.first++) run.values.delete(run.first);
  }
}
