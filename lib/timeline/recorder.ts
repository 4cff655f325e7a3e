import { messageOf, TickbackError, warn } from '../base/errors.js';
import type { Task } from '../base/task.js';
import { Capture } from '../capture/capture.js';
import { isSmall } from '../capture/restore/restore.js';
import { tooLarge } from '../capture/scan/too-large.js';
import { History } from '../recording/recording.js';
import { ByteReader } from '../store/bytes.js';
import { Handle, Op } from '../store/format.js';
import { StateTooLarge } from '../store/frame-writer.js';
import { Branch } from './branch.js';
import type { Notes } from './notes.js';
import type { Roots } from './roots.js';
import type { Settings } from './settings.js';
import { SideBranches } from './side-branches.js';

/** The stages in the making of a frame, in their order. */
export type Phase =
  /** Scans for writes made outside an update. It can be repeated until the update starts. */
  | 'outside'
  | 'start update'
  /** Scans for the update's writes. */
  | 'update'
  /** In place of that: scans only the notes, for a frame that is stored without its state. */
  | 'notes'
  | 'start hooks'
  /** Scans for the writes of `afterUpdate` hooks. */
  | 'hooks'
  | 'commit'
  /** Adds its state to such a frame after all, before the next one starts. */
  | 'late state';

export function advance(branch: Branch, roots: Roots, phase: Phase): void {
  const { capture } = branch;
  if (phase === 'commit') branch.commit();
  else if (phase === 'notes') branch.scanNotes();
  else if (phase === 'start update') {
    branch.owesState = false;
    capture.writer.out.byte(Op.UpdateStart);
  } else if (phase === 'start hooks') capture.writer.out.byte(Op.UpdateEnd);
  else if (phase === 'late state') {
    roots.sampleBindings();
    branch.commitState();
  } else {
    roots.sample();
    capture.dictionary.noState = undefined;
    if (phase === 'update') capture.scanUpdate();
    else capture.scanOutside(phase === 'hooks');
  }
}

/** Owns the live branch and those beside it, keeps them within the budget, and keeps them whole when a scan fails. */
export class Recorder {
  branch: Branch;
  readonly sides: SideBranches = new SideBranches(this);
  readonly history: History = new History(() => this.branch);
  /** The state has outgrown a limit, so no frames are being stored. */
  isStopped = false;
  /** True while a scan may be calling the game's getters and predicates. */
  isScanning = false;
  /** The open frame must be stored with its state, since running its update again would not make that state. */
  needsState = false;

  constructor(
    readonly settings: Settings,
    private readonly roots: Roots,
  ) {
    this.branch = new Branch(settings);
  }

  get isEmpty(): boolean {
    return this.branch.ring.chunks.length === 0;
  }

  get notes(): Notes {
    return this.branch.notes;
  }

  /** Gives the first frame this number in place of 0. */
  startAt(frame: number): void {
    if (!this.isEmpty) throw new TickbackError('BUSY', 'The history has frames already, so it cannot be renumbered.');
    this.branch.ring.first = frame;
  }

  /** If this throws or stops the recording, the open frame is dropped. Its changes are seen again by the next scan. */
  advance(phase: Phase, mayRetry = true): void {
    if (this.isStopped) return;
    // Outside writes are what differs from the last frame's state, so without that state they are not known.
    if (phase === 'outside' && !this.hasLastState) return void (this.needsState = true);
    const { out } = this.branch.capture.writer;
    const { length } = out;
    try {
      this.isScanning = true;
      advance(this.branch, this.roots, phase);
      this.isScanning = false;
    } catch (error) {
      this.isScanning = false;
      // A field that has become a getter throws in the quick comparison, and a full scan leaves it alone.
      const retries = mayRetry && !(error instanceof StateTooLarge) && !(error instanceof TickbackError);
      if (!retries) return this.recover(error);
      this.dropOpenFrame();
      this.branch.capture.markAllDirty(true);
      return this.advance(phase, false);
    }
    if (phase === 'start update') this.settings.setup.usesLoop = true;
    if (phase === 'outside') this.needsState ||= out.length > length;
    if (phase === 'commit') this.needsState = false;
    if (phase === 'commit' || phase === 'late state') this.fitBudget(phase === 'commit');
  }

  /** Whether the newest frame was stored with its state, if there is a frame. */
  get hasLastState(): boolean {
    const { ring } = this.branch;
    return !ring.isSparse || ring.storesState(ring.last);
  }

  /** Gives the newest frame the state that it owes, if any. */
  storeState(): void {
    if (this.branch.owesState) this.advance('late state');
  }

  /** Scans for outside writes, and returns the handle of a node of the game that they changed, or 0. */
  findOutsideWrites(): number {
    this.storeState();
    const { capture } = this.branch;
    const { out } = capture.writer;
    // Plots and logs that were made between two updates are no such writes.
    if (!this.isStopped) capture.scanNotes(false);
    const start = out.length;
    this.advance('outside');
    if (capture === this.branch.capture && out.length === start) return 0;
    return out.length > start ? new ByteReader(out.bytes.subarray(start + 1, out.length)).varint() : Handle.Roots;
  }

  /** A small state gets a full scan, so that a seek cannot lose a key that only the rolling check would have found. */
  scanBeforePause(): void {
    if (this.isEmpty) return;
    const { capture } = this.branch;
    if (isSmall(capture.dictionary)) capture.markAllDirty(true);
    else capture.checkGetters();
    if (this.branch.owesState) return this.storeState();
    this.advance('outside');
  }

  /** Makes another branch the live one. A branch that is over the limits, such as a long file's, stays whole until its next frame. */
  switchTo(branch: Branch, keepsOld: boolean): void {
    const old = this.branch;
    old.dispose();
    old.owesState = false;
    this.branch = branch;
    this.history.release();
    this.isStopped = false;
    if (keepsOld) this.sides.addFuture(old);
    this.sides.fit();
  }

  /** The live state as it is now, apart from any history. */
  *capturePresent(): Task<Capture> {
    const capture = new Capture({ ...this.settings, maxBytes: Infinity, notes: this.branch.notes });
    try {
      this.roots.sample();
      yield* capture.writeAll();
    } finally {
      capture.dispose();
    }
    return capture;
  }

  /** Lets go of every frame and object. */
  clear(): void {
    this.sides.clear();
    this.switchTo(new Branch(this.settings), false);
    this.isStopped = true;
  }

  /** A late state may use the room that is left for a fill, so that a pause or a query does not evict what it came for. */
  private fitBudget(leavesRoom: boolean): void {
    const { branch, sides } = this;
    // A fill can be made again, so it goes before any side branch.
    if (branch.ring.fills.length > 0) branch.dropFills(this.settings.maxBytes - sides.size);
    sides.fit();
    if (!branch.evict(sides.reserved, leavesRoom)) this.storeState();
  }

  private dropOpenFrame(): void {
    const { branch } = this;
    const { owesState } = branch;
    const { last } = branch.ring;
    this.switchTo(this.isEmpty ? new Branch(this.settings) : branch.fork(last), false);
    this.branch.owesState = owesState && last === branch.tip.frame;
    this.needsState = true;
    this.branch.ring.first = branch.ring.first;
    Object.assign(this.branch.notes, branch.notes);
  }

  private recover(fault: unknown): void {
    const { branch, isEmpty } = this;
    const error = explain(fault, branch, this.settings);
    this.dropOpenFrame();
    if (isEmpty || !(fault instanceof StateTooLarge)) throw error;
    this.isStopped = true;
    this.branch.owesState = false;
    warn(`Recording has stopped after frame ${branch.ring.last}, and the game goes on. ${error.message}`);
  }
}

export function explain(fault: unknown, { capture }: Branch, { maxBytes }: Settings): TickbackError {
  if (fault instanceof StateTooLarge) return tooLarge(capture.nodes, fault, maxBytes);
  if (fault instanceof TickbackError) return fault;
  const message = `The frame was not stored, because reading the state threw: ${messageOf(fault)}. Check the ignore and opaque functions, and make other libraries' proxies opaque.`;
  return new TickbackError('SCAN_FAILED', message, { cause: fault });
}
