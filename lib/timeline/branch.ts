import { runSync, type Task } from '../base/task.js';
import { Capture } from '../capture/capture.js';
import { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import { isSmall } from '../capture/restore/restore.js';
import type { RemovedObjects } from '../capture/scan/removal-log.js';
import type { Bookmark } from '../recording/bookmarks.js';
import { FrameView, MovingView, type Source } from '../recording/frame-view.js';
import type { Origin } from '../recording/origin.js';
import { Chunk, keyframeBytes } from '../store/chunk.js';
import { frameOutside, noState } from '../store/cursor.js';
import type { Dictionary, Keyframe } from '../store/dictionary.js';
import { Handle, Op } from '../store/format.js';
import { StateTooLarge } from '../store/frame-writer.js';
import { Ring, type Stretch } from '../store/ring.js';
import type { Fill } from './fill.js';
import { Lineage } from './lineage.js';
import { checkUncounted } from './memory-warning.js';
import { createNotes, type Notes } from './notes.js';
import { ObjectTable } from './object-table.js';
import { Provenance } from './provenance.js';
import type { Settings } from './settings.js';
import { SpotCheck } from './spot-check.js';

// A seek decodes from the last keyframe, so their spacing is a trade of bytes against the time of a seek.
const MAX_CHUNK_FRAMES = 2048;
const MIN_CHUNK_FRAMES = 16;
/** A chunk of this many states ends as soon as its frames take so many times what a keyframe does. */
const LONG_CHUNK_STATES = 512;
const CHEAP_KEYFRAME = 4;
/** A chunk may hold this many changes for each cell of the state, and this many in any case: a few milliseconds. */
const WORK_PER_CELL = 14;
const MIN_WORK = 500_000;
/** Eviction takes a chunk at a time, so that must be a small part of the budget. */
const CHUNKS_IN_BUDGET = 8;
const CHUNK_OVERHEAD = 512;

const EMPTY_FRAME = Uint8Array.of(Op.End);
const JUMP_FRAME = Uint8Array.of(Op.Jump, Op.End);

/** The frames that a branch starts with, the last of them as a keyframe, and that frame's live values by handle. */
export interface Past {
  readonly ring: Ring;
  readonly keyframe: Keyframe;
  readonly values: unknown[];
  readonly objects: (capture: Capture) => ObjectTable;
  readonly provenance: Provenance;
  readonly lineage: Lineage;
}

/** One line of history, and the capture that extends it. Resuming from the past or replaying starts another. */
export class Branch implements Source {
  readonly ring: Ring;
  readonly notes: Notes = createNotes();
  readonly capture: Capture;
  readonly objects: ObjectTable;
  readonly provenance: Provenance;
  readonly lineage: Lineage;
  /** The newest frame, read from the capture's own dictionary. It is right until the next scan. */
  readonly tip: FrameView;
  /** For restoring. */
  readonly playhead: MovingView;
  /** The newest frame has only its notes, and no update has started since, so its state can still be added. */
  owesState = false;
  /** The next frame opens a chunk with this. */
  nextKeyframe: Keyframe | undefined;
  /** Of the chunk that the next frame goes into: its whole keyframe, its states and removed objects, and how large it may grow. */
  private keyframeSize = 0;
  private chunkStates = 0;
  private removedBytes = 0;
  private chunkBudget = 0;
  /** Whether the open frame has only had its notes scanned. */
  private hasOnlyNotes = false;
  /** For the frames after the last stored state. */
  private spotCheck: SpotCheck | undefined;
  /** What the last state after a stretch took, and so about what a fill of a stretch takes. */
  private stateCost = 0;
  private fillCost = 0;

  /** A branch with a past is made by `Branch.from`. */
  constructor(
    readonly settings: Settings,
    past?: Past,
  ) {
    if (past) past.values[Handle.Notes] = this.notes;
    this.ring = past?.ring ?? new Ring();
    this.capture = new Capture({ ...settings, notes: this.notes }, past?.keyframe);
    this.objects = past?.objects(this.capture) ?? new ObjectTable(this.capture);
    this.provenance = past?.provenance ?? new Provenance(settings.setup);
    this.lineage = past?.lineage ?? Lineage.start();
    this.tip = new FrameView(this, this.capture.dictionary, this.ring.last);
    this.playhead = new MovingView(this);
    if (past) this.prepareChunk(past.keyframe);
    if (past && !this.ring.storesState(this.ring.last)) this.capture.dictionary.noState = this.noState;
  }

  /** The game may go on between the slices: the branch's first scan sees all that differs from its past. */
  static *from(settings: Settings, past: Past): Task<Branch> {
    const branch = new Branch(settings, past);
    let isWhole = false;
    try {
      yield* branch.capture.attachValues(past.values);
      isWhole = true;
    } finally {
      if (!isWhole) branch.dispose();
    }
    branch.capture.markAllDirty(isSmall(past.keyframe));
    branch.capture.checkGetters();
    return branch;
  }

  get bytes(): number {
    return this.storedBytes + this.fillBytes;
  }

  get storedBytes(): number {
    return this.ring.bytes + this.objects.bytes;
  }

  get tickRate(): number {
    return this.settings.tickRate;
  }

  get origin(): Origin {
    return this.provenance.originFrom(this.ring.first);
  }

  get bookmarks(): readonly Bookmark[] {
    return this.lineage.bookmarks(this.ring.first, this.ring.last);
  }

  /** With no note, it removes the frame's bookmark. */
  setBookmark(frame: number, note: string | undefined): void {
    if (!Number.isInteger(frame) || !this.ring.chunkAt(frame)) throw frameOutside(this.ring, frame);
    this.lineage.setBookmark(frame, note, this.ring.first);
  }

  /** The last frame that it shares with another branch, or -1. */
  lastShared(other: Branch): number {
    return Math.min(this.lineage.lastShared(other.lineage), this.ring.last, other.ring.last);
  }

  /** The bytes of its parts that `seen` lacks. It adds them to `seen`. */
  bytesNotIn(seen: Set<unknown>): number {
    return this.ring.bytesNotIn(seen) + this.objects.bytesNotIn(seen);
  }

  liveValue(dictionary: Dictionary, handle: number, frame: number): unknown {
    return this.objects.valueAt(dictionary, handle, frame);
  }

  storeState(): void {
    if (this.owesState) this.settings.game.storeState();
  }

  fill(frame: number): Task<void> | undefined {
    return this.settings.game.fill(this, frame);
  }

  /** Moves the playhead. The frame must have state. */
  resolveFrame(frame: number): ResolvedFrame {
    const { dictionary } = this.playhead.at(frame).cursor;
    if (dictionary.noState) throw dictionary.noState();
    return ResolvedFrame.of(dictionary, this.objects.valuesAt(dictionary, frame));
  }

  /** A branch that shares the frames up to `frame`. This one stays as it is. */
  fork(frame: number): Branch {
    return runSync(this.forkTask(frame));
  }

  forkTask(frame: number): Task<Branch> {
    const { cursor } = this.playhead.at(frame);
    const values = this.objects.valuesAt(cursor.dictionary, frame);
    this.objects.noteFork(cursor.dictionary);
    const ring = cursor.ringSoFar();
    const keyframe = cursor.keyframe();
    return Branch.from(this.settings, {
      ring,
      // The fills that it takes along have ids from later frames.
      keyframe: ring.fills.length > 0 ? { ...keyframe, nextId: this.capture.dictionary.nextId } : keyframe,
      values,
      objects: this.objects.upTo(cursor.dictionary, frame),
      provenance: this.provenance.upTo(frame),
      lineage: this.lineage.fork(this.ring.first, frame),
    });
  }

  /** In place of the update's scan, for a frame that is stored without its state. */
  scanNotes(): void {
    (this.spotCheck ??= new SpotCheck(this.capture.resolved)).stamp(this.notes);
    this.capture.scanNotes();
    this.hasOnlyNotes = true;
  }

  /** Stores the newest frame again, with the state that it owes. Call `evict` after it. */
  commitState(): void {
    const { ring, capture } = this;
    const { out } = capture.writer;
    capture.dictionary.noState = undefined;
    capture.scanState();
    const state = out.bytes.slice(0, out.length);
    const notes = ring.newest.takeLastFrame();
    out.clear();
    out.raw(notes, 0, notes.length - 1);
    out.raw(state);
    // A fork cannot add to the chunk that it has cut, since it lacks that chunk's lanes.
    const isWhole = this.nextKeyframe !== undefined;
    if (ring.newest.count === 0) this.nextKeyframe = ring.pop().keyframe;
    this.commit(isWhole);
  }

  /** Stores the open frame. Call `evict` after it. If it throws, the history is as it was. */
  commit(mustBeWhole = false): void {
    const { ring, capture, settings } = this;
    const { writer } = capture;
    const { out } = writer;
    const isFirst = ring.chunks.length === 0;
    const frame = isFirst ? ring.first : ring.last + 1;
    const hasState = !this.hasOnlyNotes;
    this.hasOnlyNotes = false;
    out.byte(Op.End);
    const chunkBytes = this.keyframeSize + (this.nextKeyframe || isFirst ? 0 : ring.newest.frameBytes) + CHUNK_OVERHEAD;
    // A level that loads in one tick is stored once, as a keyframe, and not as a list of changes too.
    const isWhole =
      isFirst ||
      mustBeWhole ||
      writer.stateBytes > settings.maxBytes ||
      out.length > settings.maxBytes / 4 ||
      chunkBytes + out.length > settings.maxBytes;
    if (isWhole) this.prepareWholeFrame();
    if (this.nextKeyframe) ring.push(new Chunk(this.nextKeyframe, frame));
    this.nextKeyframe = undefined;
    const whole = isFirst ? EMPTY_FRAME : JUMP_FRAME;
    ring.newest.append(isWhole ? whole : out.bytes, isWhole ? whole.length : out.length, hasState);
    const { length } = out;
    writer.nextFrame();
    this.tip.frame = frame;
    this.owesState = !hasState;
    ring.isSparse ||= !hasState;
    capture.dictionary.noState = hasState ? undefined : this.noState;

    const removed = capture.removalLog.take(frame);
    if (removed) this.retain(removed);
    if (!hasState) return;
    this.chunkStates++;
    this.provenance.noteFrame(capture.dictionary.nextId);
    if (this.spotCheck) this.endStretch(length + (removed?.bytes ?? 0));
    if (this.isChunkFull()) this.prepareChunk(writer.keyframe());
  }

  /**
   * Brings the history within its limits, less the bytes that are `reserved` for others.
   * Returns false if that takes a stored state that is newer than any it has.
   */
  evict(reserved = 0, leavesRoom = true): boolean {
    const { ring, settings } = this;
    const room = settings.maxBytes - reserved;
    this.evictBefore(Math.max(ring.first, ring.last - settings.maxFrames + 1));
    // A full history leaves room to fill in one stretch.
    const forFill = leavesRoom ? Math.max(0, Math.min(this.fillCost, room / 2 - this.keyframeSize)) : 0;
    while (ring.chunks.length > 1 && this.storedBytes + forFill > room && this.evictBefore(ring.chunks[1].first));
    while (this.storedBytes > room && ring.first < ring.last && this.evictBefore(ring.first + 1));
    this.dropFills(room);
    return this.storedBytes <= room;
  }

  /** A history starts with a stored state, so this may evict a stretch more or less. Returns whether it has come that far. */
  evictBefore(frame: number): boolean {
    const { ring } = this;
    const first = ring.isSparse ? (ring.storedState(frame, 1) ?? ring.storedState(frame, -1) ?? frame) : frame;
    ring.evictBefore(first);
    this.objects.evictBefore(first);
    return first >= frame;
  }

  addFill(fill: Fill): void {
    this.ring.fills = [...this.ring.fills, fill];
    this.capture.writer.skipIdsTo(fill.nextId);
  }

  /** Drops fills, oldest first, until the history takes at most `room`. Those of the `wanted` frames stay. */
  dropFills(room: number, wanted: readonly Stretch[] = []): void {
    const { ring } = this;
    if (ring.fills.length === 0) return;
    let excess = this.bytes - room;
    if (excess <= 0) return;
    ring.fills = ring.fills.filter((fill) => {
      if (excess <= 0 || wanted.some(({ from, to }) => from <= fill.last && to > fill.first)) return true;
      excess -= (fill as Fill).size;
      return false;
    });
  }

  /** Stops following the game. The frames can still be read. */
  dispose(): void {
    this.capture.dispose();
  }

  private get fillBytes(): number {
    let bytes = 0;
    for (const fill of this.ring.fills) bytes += (fill as Fill).size;
    return bytes;
  }

  private readonly noState = (): Error => noState(this.ring, this.ring.last);

  /** The lesser of two costs counts, since a level that loads says nothing of the frames around it. */
  private endStretch(stateCost: number): void {
    const { from, to } = this.ring.stretchAt(this.ring.last);
    const frameBytes = (to - from + 1) * Math.min(stateCost, this.stateCost);
    // Each of a fill's chunks has a keyframe, and its table of objects takes about as much as one more.
    const estimate = frameBytes + this.keyframeSize * (1 + Math.ceil(frameBytes / Math.max(1, this.chunkBudget)));
    // A pause ends a stretch early, so the estimate falls slowly.
    this.fillCost = Math.max(estimate, this.fillCost * 0.9);
    this.stateCost = stateCost;
    this.spotCheck = undefined;
  }

  private retain(removed: RemovedObjects): void {
    this.objects.retain(removed);
    this.removedBytes += removed.bytes;
    if (removed.uncounted) checkUncounted(this, this.settings, this.objects.uncountedBytes, removed.uncounted);
  }

  private isChunkFull(): boolean {
    const { count, frameBytes } = this.ring.newest;
    const { work, dictionary } = this.capture.writer;
    if (count >= MAX_CHUNK_FRAMES || count >= Math.max(MIN_CHUNK_FRAMES, this.settings.maxFrames / 4)) return true;
    if (this.chunkStates >= LONG_CHUNK_STATES && frameBytes > this.keyframeSize * CHEAP_KEYFRAME) return true;
    return (
      frameBytes + this.removedBytes > this.chunkBudget ||
      work > Math.max(MIN_WORK, dictionary.cellCount * WORK_PER_CELL)
    );
  }

  private prepareWholeFrame(): void {
    this.capture.writer.muted = false;
    this.prepareChunk(this.capture.writer.keyframe());
    if (this.keyframeSize + CHUNK_OVERHEAD > this.settings.maxBytes) throw new StateTooLarge(Handle.Roots, 'budget', 0);
  }

  private prepareChunk(keyframe: Keyframe): void {
    const previous = this.ring.chunks.at(-1)?.keyframe;
    this.nextKeyframe = keyframe;
    this.keyframeSize = keyframeBytes(keyframe);
    this.chunkStates = this.removedBytes = 0;
    const room = this.settings.maxBytes - this.keyframeSize;
    // Where keyframes are large, fewer and longer chunks keep more history.
    const price = previous ? keyframeBytes(keyframe, previous) : 0;
    this.chunkBudget = Math.max(room / CHUNKS_IN_BUDGET, Math.min(price, room / 2));
  }
}
