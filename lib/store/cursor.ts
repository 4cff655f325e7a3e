import { describe, TickbackError } from '../base/errors.js';
import { ByteReader, damaged } from './bytes.js';
import type { Chunk } from './chunk.js';
import { Dictionary, type Keyframe, sizeAfter, spliceWork } from './dictionary.js';
import { CELL_BYTES, FIRST_NODE, hasEntries, isNodeKind, Kind, MAX_NODES, Op, slotCount } from './format.js';
import { readIds } from './ids.js';
import { NumberLane } from './lanes/number-lane.js';
import { WordLane } from './lanes/word-lane.js';
import type { Ring } from './ring.js';
import { readSlots } from './slot-codec.js';

/** Follows a frame as it is decoded. */
export interface FrameListener {
  /** An op is about to create, change or free this node. Numbers that the update changed come with no such call. */
  willChange?(handle: number, isFreed: boolean): void;
  /** The op just applied to this node took so many bytes. */
  opCost?(handle: number, bytes: number, op: number, position: number): void;
  /** The number at this byte of the buffer of cells took so many bytes. */
  laneCost?: (byte: number, bytes: number) => void;
}

const MIN_SPLICED = 2 ** 24;
const SPLICED_PER_CELL = 256;
const NO_BYTES = new ByteReader(new Uint8Array(0));

/** Decodes chunks into a dictionary of its own. Forwards it goes on from where it is; backwards, from a keyframe. */
export class Cursor {
  readonly dictionary = new Dictionary();
  /** The last frame that has been decoded whole. */
  frame = -1;
  /** The ring that it is decoding: its own, or one of that ring's fills. */
  private line: Ring;
  private chunk: Chunk | undefined;
  private revision = 0;
  private readonly aliases = new Map<number, number>();
  private segment = 0;
  /** Cells moved by splices since the keyframe. */
  private spliced = 0;
  private input = NO_BYTES;
  private readonly numberLane = new NumberLane(this.dictionary);
  private readonly wordLane = new WordLane(this.dictionary);

  /** With `isRaw` it passes over fills, and shows a frame that has only notes with the state stored before it. */
  constructor(
    readonly ring: Ring,
    readonly isRaw = false,
  ) {
    this.line = ring;
  }

  lineAt(frame: number): Ring {
    return this.isRaw ? this.ring : this.ring.lineAt(frame);
  }

  /** How many bytes of its chunk's frames it has read. */
  get bytesRead(): number {
    let bytes = this.input.at;
    for (let index = 0; index < this.segment; index++) bytes += this.chunk!.segments[index].length;
    return bytes;
  }

  seek(frame: number, line = this.lineAt(frame)): void {
    // A fill from a file has the frame that it starts from only as its first keyframe.
    const chunk = line !== this.ring && frame === line.first ? line.chunks[0] : this.chunkOf(frame, line);
    if (chunk !== this.chunk || chunk.revision !== this.revision || frame < this.frame) this.enter(chunk);
    this.line = line;
    while (this.frame < frame) this.run(false);
    this.flush();
    this.describe(frame);
  }

  /**
   * Decodes the next part of the next frame, and returns the op that ended it: `UpdateStart` after outside writes,
   * `UpdateEnd` before the writes of hooks, `Jump`, or `End`. Go on until `End` before seeking.
   * It stays on the line of the last seek, and so enters no fill.
   */
  advance(listener?: FrameListener): number {
    const next = this.frame + 1;
    const isOutdated = this.chunk !== undefined && this.chunk.revision !== this.revision;
    if (this.line !== this.ring && next > this.line.last) this.seek(this.frame, this.ring);
    else if (isOutdated) this.seek(this.frame, this.line);
    if (!this.chunk || next > this.chunk.last) this.enter(this.chunkOf(next, this.line));
    const op = this.run(true, listener);
    this.flush();
    if (op !== Op.UpdateStart) this.describe(next);
    return op;
  }

  /** Applies the ops of a frame that is still being written. The cursor then shows no frame until it seeks. */
  applyOpenFrame(ops: Uint8Array, listener: FrameListener): void {
    const input = new ByteReader(ops);
    this.chunk = undefined;
    while (input.at < ops.length) this.apply(input.byte(), input, listener);
    this.flush();
  }

  /** A ring of the frames up to the current one. It shares their bytes, and never writes to them. */
  ringSoFar(): Ring {
    const { ring, line, frame } = this;
    const before = line === ring ? [] : ring.chunks.filter((chunk) => chunk.last < line.chunks[0].first);
    const earlier = line.chunks.filter((chunk) => chunk.last < frame);
    return ring.with([...before, ...earlier, this.chunk!.cut(frame, this.segment, this.input.at)]);
  }

  /** The current frame as a keyframe, which shares what it can with the chunk's own. */
  keyframe(): Keyframe {
    const keyframe = this.dictionary.keyframe();
    this.numberLane.touchMembers();
    this.wordLane.touchMembers();
    return keyframe;
  }

  private describe(frame: number): void {
    const { ring, line, dictionary } = this;
    if (!ring.isSparse) return;
    dictionary.fill = line === ring ? undefined : line;
    const hasState = this.isRaw || this.chunk!.statelessRunAt(frame) < 0;
    dictionary.noState = hasState ? undefined : (): Error => noState(ring, frame);
  }

  private chunkOf(frame: number, line: Ring): Chunk {
    const chunk = Number.isInteger(frame) ? line.chunkAt(frame) : undefined;
    if (!chunk) throw frameOutside(this.ring, frame);
    return chunk;
  }

  private enter(chunk: Chunk): void {
    this.dictionary.load(chunk.keyframe);
    this.numberLane.clear();
    this.wordLane.clear();
    if (this.aliases.size > 0) this.aliases.clear();
    this.chunk = chunk;
    this.revision = chunk.revision;
    this.frame = chunk.first - 1;
    this.segment = -1;
    this.spliced = 0;
    this.input = NO_BYTES;
  }

  private run(stopsAtParts: boolean, listener?: FrameListener): number {
    const chunk = this.chunk!;
    // A frame that fails half way must not be taken for a whole one.
    this.chunk = undefined;
    while (!this.input.bytes[this.input.at]) {
      if (++this.segment >= chunk.segments.length) throw damaged('a chunk lacks some of its frames');
      this.input = new ByteReader(chunk.segments[this.segment]);
    }
    const { input } = this;
    let op = input.byte();
    for (; op !== Op.End; op = input.byte()) {
      if (op < Op.UpdateStart || op > Op.Jump) this.apply(op, input, listener);
      else if (stopsAtParts) break;
    }
    if (op === Op.End) this.frame++;
    this.chunk = chunk;
    return op;
  }

  private apply(op: number, input: ByteReader, listener?: FrameListener): void {
    if (op === Op.Lanes) {
      this.numberLane.decode(input, listener?.laneCost);
      this.wordLane.decode(input, listener?.laneCost);
      return;
    }
    if (op === Op.Ids) return readIds(input, this.dictionary, this.aliases);
    this.flush();
    const { dictionary } = this;
    const start = input.at - 1;
    const handle = input.varint();
    const isKnown = handle >= FIRST_NODE && handle < MAX_NODES;
    if (!isKnown || (dictionary.kind(handle) === Kind.Free) !== (op === Op.Create)) throw damaged('an op has no node');
    listener?.willChange?.(handle, op === Op.Free);
    if (op === Op.Replace) return this.replace(handle, input, start, listener);
    let position = -1;
    if (op === Op.Set) position = this.set(handle, input);
    else if (op === Op.Create || op === Op.Reshape) this.allocate(handle, input);
    else if (op === Op.Free) dictionary.free(handle);
    else if (op === Op.Splice) this.splice(handle, input);
    else if (op === Op.Bytes) this.bytes(handle, input);
    else throw damaged(`it has an unknown op, ${op}`);
    listener?.opCost?.(handle, input.at - start, op, position);
  }

  private flush(): void {
    this.numberLane.flush();
    this.wordLane.flush();
  }

  private set(handle: number, input: ByteReader): number {
    const { dictionary } = this;
    const position = this.readSlot(handle, input);
    dictionary.cells.touch(position * CELL_BYTES);
    readSlots(input, dictionary, position, 1);
    return position;
  }

  private readSlot(handle: number, input: ByteReader): number {
    const index = input.varint();
    if (index >= this.dictionary.slots(handle)) throw damaged('a slot is outside its node');
    return this.dictionary.position(handle) + index;
  }

  /** To a listener it is a Set, a Free and a Create. */
  private replace(parent: number, input: ByteReader, start: number, listener?: FrameListener): void {
    const { dictionary } = this;
    const slot = this.readSlot(parent, input);
    const old = dictionary.handleAt(slot);
    const handle = input.varint();
    const isNew = handle >= FIRST_NODE && handle < MAX_NODES && dictionary.kind(handle) === Kind.Free;
    if (!isNew || old < FIRST_NODE || dictionary.kind(old) !== Kind.Object) throw damaged('an op has no node');
    listener?.willChange?.(old, true);
    listener?.willChange?.(handle, false);
    readSlots(input, dictionary, dictionary.replaceNode(slot, handle), dictionary.size(handle));
    if (this.aliases.size > 0) this.takeAlias(handle);
    listener?.opCost?.(handle, input.at - start, Op.Create, -1);
  }

  private takeAlias(handle: number): void {
    const alias = this.aliases.get(this.dictionary.id(handle));
    if (alias !== undefined) this.dictionary.setId(handle, alias);
  }

  private allocate(handle: number, input: ByteReader): void {
    const { dictionary } = this;
    const kind = input.byte() as Kind;
    const shape = input.varint();
    const position = input.varint();
    const size = input.varint();
    const slots = slotCount(kind, size);
    const fits = slots <= size && size <= input.bytes.length && position + size <= this.ring.maxCells;
    if (!fits || !isNodeKind(kind)) throw damaged('a node has no place');
    dictionary.allocate(handle, kind, shape, position, size);
    if (this.aliases.size > 0) this.takeAlias(handle);
    readSlots(input, dictionary, position, slots);
    if (size > slots)
      dictionary.cells.bytes.set(input.raw((size - slots) * CELL_BYTES), (position + slots) * CELL_BYTES);
  }

  private splice(handle: number, input: ByteReader): void {
    const size = this.dictionary.size(handle);
    const position = input.varint();
    const edits: number[] = [];
    let covered = 0;
    for (let count = input.varint(); count > 0; count--) {
      edits.push(input.varint(), input.varint(), input.varint());
      covered += edits[edits.length - 3] + edits[edits.length - 2];
    }
    const fits = edits.length > 0 && covered <= size && position + sizeAfter(size, edits) <= this.ring.maxCells;
    if (!fits || !hasEntries(this.dictionary.kind(handle))) throw damaged('an edit is outside its list');
    // A writer starts a new chunk long before this. A few crafted bytes could otherwise keep a reader busy for hours.
    this.spliced += spliceWork(size, edits);
    if (this.spliced > MIN_SPLICED + SPLICED_PER_CELL * this.dictionary.cellCount)
      throw damaged('it has too many edits');
    this.dictionary.splice(handle, position, edits);
  }

  private bytes(handle: number, input: ByteReader): void {
    const { dictionary } = this;
    const offset = input.varint();
    const bytes = input.raw(input.varint());
    if (offset + bytes.length > dictionary.size(handle) * CELL_BYTES) throw damaged('bytes are outside their node');
    const start = dictionary.position(handle) * CELL_BYTES + offset;
    dictionary.cells.bytes.set(bytes, start);
    dictionary.cells.touchRange(start, start + bytes.length);
  }
}

export function frameOutside({ first, last }: Ring, frame: number): TickbackError {
  const holds = `it holds ${first} to ${last}`;
  let message = `Frame ${frame} was lost with a damaged part of the file. Use a frame before or after it.`;
  if (last < first) message = 'The history has no frames yet. Call record() or the function from loop() first.';
  else if (!Number.isInteger(frame))
    message = `${describe(frame)} is not a frame. Pass a whole number from ${first} to ${last}.`;
  else if (frame > last || frame < 0) message = `Frame ${frame} is not in the history (${holds}). Pass one of those.`;
  else if (frame < first) {
    message = `Frame ${frame} is no longer in the history (${holds}). Raise maxFrames or maxBytes to keep more.`;
  }
  return new TickbackError('FRAME_OUTSIDE_HISTORY', message, { frame });
}

/** `more` is a sentence on what is known all the same. */
export function noState(ring: Ring, frame: number, more = ''): TickbackError {
  const { from, to } = ring.stretchAt(frame);
  const stored = [from - 1, to + 1].filter((each) => ring.storesState(each));
  const frames = from === to ? `Frame ${from} has` : `Frames ${from} to ${to} have`;
  const nearest = stored.length > 0 ? `, or read frame ${stored.join(' or ')}` : '';
  const message = `${frames} inputs, plots and logs, but no state. ${more && `${more} `}Fill in a range with rewind.fill() or tickback fill${nearest}.`;
  return new TickbackError('NO_STATE', message, { frame });
}
