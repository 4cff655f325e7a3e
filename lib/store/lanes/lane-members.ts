import { grown } from '../bytes.js';
import type { Memory } from '../memory.js';
import type { ArenaClient, Move } from '../wasm/arena.js';

const INITIAL_MEMBERS = 16;

export type FloatsType<Floats> = new (buffer: ArrayBufferLike, offset: number, length: number) => Floats;

/** One value for each member of a lane, as floats and as the same bits in words. */
export interface Plane<Floats> {
  readonly floats: Floats;
  readonly words: Int32Array;
}

/** What a lane keeps of each member, as members join and leave. */
export abstract class LaneMembers<Floats extends Float32Array | Float64Array> implements ArenaClient {
  /** In units of the lane's width. */
  positions = new Int32Array(INITIAL_MEMBERS);
  count = 0;
  /** Each member's last three values. During a frame `third` takes the prediction, and then the new value. */
  protected last: Plane<Floats>;
  protected second: Plane<Floats>;
  protected third: Plane<Floats>;
  /** The indices of the members that have a payload, and then of those that leave. */
  protected marked = new Int32Array(INITIAL_MEMBERS);
  /** The members from this index on joined in this frame. */
  protected settled = 0;

  /** `shift` turns a position into a byte offset. */
  constructor(
    protected readonly memory: Memory,
    private readonly Type: FloatsType<Floats>,
    readonly shift: number,
  ) {
    this.last = this.plane(new Int32Array(INITIAL_MEMBERS << (shift - 2)));
    this.second = this.plane(this.last.words.slice());
    this.third = this.plane(this.last.words.slice());
  }

  /** Call it while the position still holds its old value. */
  join(position: number): void {
    if (this.count === this.positions.length) this.reserve(this.count + 1);
    this.memory.touch(position << this.shift);
    this.positions[this.count] = position;
    this.start(this.count++, position);
  }

  moveArrays(move: Move): void {
    const words = this.count << (this.shift - 2);
    this.positions = move(this.positions, this.count);
    this.marked = move(this.marked, 0);
    this.last = this.plane(move(this.last.words, words), this.last);
    this.second = this.plane(move(this.second.words, words), this.second);
    this.third = this.plane(move(this.third.words, words), this.third);
  }

  /** A member marks its block as written only when it joins, so a copy of the memory must be followed by this. */
  touchMembers(): void {
    for (let index = 0; index < this.count; index++) this.memory.touch(this.positions[index] << this.shift);
  }

  /** Ends a frame. From the highest index down, each member that leaves gives its place to the lane's last. */
  protected advance(leaving: number): void {
    const { last, second, third, positions } = this;
    let { count } = this;
    // A member that has just joined has two values, so the one before them is made up to continue their line.
    for (let index = this.settled; index < count; index++)
      second.floats[index] = 2 * last.floats[index] - third.floats[index];
    const width = this.shift - 2;
    while (leaving > 0) {
      const index = this.marked[--leaving];
      positions[index] = positions[--count];
      for (let word = 0; word <= width; word++) {
        const to = (index << width) + word;
        const from = (count << width) + word;
        last.words[to] = last.words[from];
        second.words[to] = second.words[from];
        third.words[to] = third.words[from];
      }
    }
    this.turn(count);
  }

  /** Each value becomes one frame older. */
  protected turn(count: number): void {
    const { last, second, third } = this;
    this.last = third;
    this.second = last;
    this.third = second;
    this.settled = this.count = count;
  }

  /** The room is a power of two, so members can be taken four at a time. */
  protected reserve(count: number): void {
    if (count <= this.positions.length) return;
    const room = 2 ** (32 - Math.clz32(count - 1));
    const words = room << (this.shift - 2);
    this.positions = grown(this.positions, room);
    this.marked = new Int32Array(room);
    this.last = this.plane(grown(this.last.words, words));
    this.second = this.plane(grown(this.second.words, words));
    this.third = this.plane(grown(this.third.words, words));
  }

  private plane(words: Int32Array, old?: Plane<Floats>): Plane<Floats> {
    if (words === old?.words) return old;
    return { floats: new this.Type(words.buffer, words.byteOffset, words.length >> (this.shift - 2)), words };
  }

  /** Sets a new member's last three values to what its position holds. */
  protected abstract start(index: number, position: number): void;
}
