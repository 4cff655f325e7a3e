import { Allocator, capacityFor } from './allocator.js';
import { ByteWriter, grown, putVarint } from './bytes.js';
import { Dictionary, type Edits, type Keyframe, ROW_BYTES, sizeAfter, spliceWork } from './dictionary.js';
import { CELL_BYTES, Kind, MAX_CELLS, MAX_NODES, Op } from './format.js';
import { writeIds } from './ids.js';
import { IN_NUMBER_LANE, IN_WORD_LANE, MAX_VARINT } from './lanes/lane-format.js';
import { NumberLane } from './lanes/number-lane.js';
import { WordLane } from './lanes/word-lane.js';
import { writeSlots } from './slot-codec.js';
import type { ArenaClient, Move } from './wasm/arena.js';

/** Beyond this, changed words are stored as plain bytes, which bounds the lane's own memory. */
const MAX_LANE_WORDS = 2 ** 20;
/** About what decoding an op takes, counted in lane members. */
const OP_WORK = 8;
const MATCHES_NO_FLAGS = -1;

/** The state has outgrown a limit while the node `handle` was being written. */
export class StateTooLarge extends Error {
  constructor(
    readonly handle: number,
    readonly limit: 'nodes' | 'cells' | 'budget',
    /** What that node alone would take. */
    readonly bytes: number,
  ) {
    super(limit);
  }
}

/**
 * Changes a dictionary, and encodes each change into the open frame.
 *
 * While the lanes are open, changed numbers are stored together when they close, after every op so far. So during
 * that time a node must not be spliced or allocated once one of its numbers has been set.
 */
export class FrameWriter implements ArenaClient {
  readonly dictionary = new Dictionary();
  readonly out = new ByteWriter();
  /** For each cell, which lanes it is in. */
  flags = new Uint8Array(128);
  /** A changed number whose cell has exactly these flags needs only to be stored in the cell. */
  laneFlags: number = MATCHES_NO_FLAGS;
  /** A measure of how long the frames since the last keyframe take to decode. */
  work = 0;
  /** Stops encoding, for a frame that a keyframe will hold. */
  muted = false;
  private nodes = 0;
  private readonly allocator: Allocator;
  private readonly numberLane = new NumberLane(this.dictionary);
  private readonly wordLane = new WordLane(this.dictionary);

  constructor(
    private readonly maxBytes: number,
    start?: Keyframe,
  ) {
    const { dictionary } = this;
    if (start) dictionary.load(start);
    for (let handle = 0; handle < dictionary.rowCount; handle++) if (dictionary.id(handle) !== 0) this.nodes++;
    this.allocator = new Allocator(dictionary);
    this.flags = grown(this.flags, dictionary.cellCount);
    dictionary.arena.add(this);
  }

  /** What the nodes take in a keyframe. */
  get stateBytes(): number {
    return this.allocator.used * CELL_BYTES + this.nodes * ROW_BYTES;
  }

  /** A handle for a node that `allocate` will create. */
  reserve(parent: number): number {
    const handle = this.allocator.takeRow();
    if (handle >= MAX_NODES) throw new StateTooLarge(parent, 'nodes', 0);
    return handle;
  }

  /** Gives a new or existing node fresh cells and returns their position. Fill them all, then call `encodeCells`. */
  allocate(handle: number, kind: Kind, shape: number, size: number): number {
    const { dictionary, out } = this;
    const isNew = dictionary.kind(handle) === Kind.Free;
    if (isNew) this.nodes++;
    else this.allocator.freeCells(dictionary.position(handle), dictionary.size(handle));
    const position = this.takeCells(handle, size);
    dictionary.allocate(handle, kind, shape, position, size);
    if (this.muted) return position;
    this.op(isNew ? Op.Create : Op.Reshape, handle);
    const { bytes } = out;
    bytes[out.length] = kind;
    out.length = putVarint(bytes, putVarint(bytes, putVarint(bytes, out.length + 1, shape), position), size);
    return position;
  }

  encodeCells(handle: number): void {
    if (this.muted) return;
    const { dictionary, out } = this;
    const position = dictionary.position(handle);
    const slots = dictionary.slots(handle);
    const size = dictionary.size(handle);
    writeSlots(out, dictionary, position, slots);
    if (size > slots) out.raw(dictionary.cells.bytes, (position + slots) * CELL_BYTES, (position + size) * CELL_BYTES);
    this.work += slots;
  }

  /** `value` is not NaN. */
  setNumber(handle: number, position: number, value: number): void {
    this.joinLane(position);
    this.dictionary.cells.numbers[position] = value;
    // A reused cell cannot join while a half of it is still in the word lane.
    const isInLane = this.laneFlags === IN_NUMBER_LANE && (this.flags[position] & IN_NUMBER_LANE) !== 0;
    if (!isInLane) this.slotWritten(handle, position);
  }

  /** A quicker `setNumber` for one that is in its lane already. It says false for any other. */
  followNumber(position: number, value: number): boolean {
    const { numbers } = this.dictionary.cells;
    if (this.flags[position] !== this.laneFlags || value !== value || numbers[position] !== numbers[position])
      return false;
    numbers[position] = value;
    return true;
  }

  /** If this says true, the slot's new number needs only to be stored in its cell. */
  joinLane(position: number): boolean {
    if (this.laneFlags !== IN_NUMBER_LANE || this.flags[position] !== 0) return false;
    this.flags[position] = IN_NUMBER_LANE;
    this.numberLane.join(position);
    return true;
  }

  setHandle(handle: number, position: number, value: number, tag: number): void {
    this.dictionary.box(position, value, tag);
    this.slotWritten(handle, position);
  }

  /** Whether the word lane is open, and has room. */
  get takesWords(): boolean {
    return this.laneFlags === IN_NUMBER_LANE && this.wordLane.count < MAX_LANE_WORDS;
  }

  /**
   * If this says false, write the bytes and call `bytesWritten`. A reused cell may still be in the number lane, which is
   * decoded first: a word that joined there would start from its new value.
   */
  setWord(position: number, word: number): boolean {
    if (!this.takesWords || this.flags[position >> 1] & IN_NUMBER_LANE) return false;
    const flag = IN_WORD_LANE << (position & 1);
    if ((this.flags[position >> 1] & flag) === 0) {
      this.flags[position >> 1] |= flag;
      this.wordLane.join(position);
    }
    this.dictionary.cells.words[position] = word;
    return true;
  }

  /** `start` and `end` are byte offsets in the buffer of cells. */
  bytesWritten(handle: number, start: number, end: number): void {
    const { dictionary, out } = this;
    dictionary.cells.touchRange(start, end);
    this.op(Op.Bytes, handle);
    out.varint(start - dictionary.position(handle) * CELL_BYTES);
    out.varint(end - start);
    out.raw(dictionary.cells.bytes, start, end);
  }

  splice(handle: number, edits: Edits): void {
    const { dictionary, out } = this;
    const size = dictionary.size(handle);
    const newSize = sizeAfter(size, edits);
    let position = dictionary.position(handle);
    if (capacityFor(newSize) !== capacityFor(size)) {
      this.allocator.freeCells(position, size);
      position = this.takeCells(handle, newSize);
    }
    dictionary.splice(handle, position, edits);
    this.flags = grown(this.flags, dictionary.cellCount);
    this.op(Op.Splice, handle);
    out.varint(position);
    out.varint(edits.length / 3);
    for (let at = 0; at < edits.length; at++) out.varint(edits[at]);
    this.work += Math.ceil(spliceWork(size, edits) / 8);
  }

  free(handle: number): void {
    const { dictionary, allocator } = this;
    allocator.freeCells(dictionary.position(handle), dictionary.size(handle));
    allocator.freeRow(handle);
    dictionary.free(handle);
    this.nodes--;
    this.op(Op.Free, handle);
  }

  /** Frees the plain object in a slot, and puts a new one in its cells, with the numbers from `first` on. Returns its handle. */
  replaceNode(parent: number, slot: number, source: Float64Array, first: number): number {
    const { dictionary, out } = this;
    const handle = this.reserve(parent);
    this.allocator.freeRow(dictionary.cells.words[slot * 2]);
    const start = dictionary.replaceNode(slot, handle);
    const size = dictionary.size(handle);
    const { numbers } = dictionary.cells;
    for (let index = 0; index < size; index++) numbers[start + index] = source[first + index];
    this.op(Op.Replace, parent);
    out.length = putVarint(out.bytes, putVarint(out.bytes, out.length, slot - dictionary.position(parent)), handle);
    writeSlots(out, dictionary, start, size);
    this.work += OP_WORK + size;
    return handle;
  }

  /** Leaves the ids below this one to a fill. */
  skipIdsTo(nextId: number): void {
    this.dictionary.nextId = nextId;
    writeIds(this.out, nextId, []);
  }

  openLanes(): void {
    this.laneFlags = IN_NUMBER_LANE;
  }

  closeLanes(): void {
    const { numberLane, wordLane, out } = this;
    this.laneFlags = MATCHES_NO_FLAGS;
    if (numberLane.count + wordLane.count === 0) return;
    // A word is half a cell, and so counts half.
    this.work += numberLane.count + (wordLane.count >> 1);
    out.byte(Op.Lanes);
    numberLane.encode(out, this);
    wordLane.encode(out, this);
  }

  /** Call it once the bytes of `out` are stored. */
  nextFrame(): void {
    this.out.clear();
    this.allocator.endFrame();
  }

  /** Copies the dictionary, between two frames. The frames after it decode from that copy alone. */
  keyframe(): Keyframe {
    const { numberLane, wordLane, flags } = this;
    for (const lane of [numberLane, wordLane]) {
      for (let index = 0; index < lane.count; index++) flags[lane.positions[index] >> (3 - lane.shift)] = 0;
      lane.clear();
    }
    this.work = 0;
    return this.dictionary.keyframe((start, end) => this.allocator.isUnused(start / CELL_BYTES, end / CELL_BYTES));
  }

  moveArrays(move: Move): void {
    this.flags = move(this.flags, this.flags.length);
  }

  private takeCells(handle: number, size: number): number {
    const bytes = size * CELL_BYTES;
    // Twice, because a new level is written before the old one is freed. The exact budget is checked at a keyframe.
    if (bytes > this.maxBytes || this.stateBytes + bytes > this.maxBytes * 2)
      throw new StateTooLarge(handle, 'budget', bytes);
    const position = size < MAX_CELLS ? this.allocator.takeCells(size) : MAX_CELLS;
    if (position + size > MAX_CELLS) throw new StateTooLarge(handle, 'cells', bytes);
    if (position + size > this.flags.length) this.flags = grown(this.flags, position + size);
    return position;
  }

  private slotWritten(handle: number, position: number): void {
    this.dictionary.cells.touch(position * CELL_BYTES);
    this.op(Op.Set, handle);
    this.out.varint(position - this.dictionary.position(handle));
    writeSlots(this.out, this.dictionary, position, 1);
  }

  /** It leaves room for a byte and three varints. */
  private op(op: number, handle: number): void {
    const { out } = this;
    out.reserve(2 + 4 * MAX_VARINT);
    out.bytes[out.length] = op;
    out.length = putVarint(out.bytes, out.length + 1, handle);
    this.work += OP_WORK;
  }
}
