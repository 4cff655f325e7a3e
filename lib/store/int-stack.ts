import { grown } from './bytes.js';

/** A list of integers that keeps its storage when emptied, where an array would allocate again each tick. */
export class IntStack {
  items = new Int32Array(16);
  length = 0;

  push(value: number): void {
    if (this.length === this.items.length) this.items = grown(this.items, this.length + 1);
    this.items[this.length++] = value;
  }

  pop(): number {
    return this.items[--this.length];
  }
}
