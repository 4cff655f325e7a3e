import { messageOf, TickbackError, warn } from '../base/errors.js';
import type { Task } from '../base/task.js';
import { Capture } from '../capture/capture.js';
import { isSmall } from '../capture/restore/restore.js';
import { tooLarge } from '../capture/scan/too-large.js';
import { History } from '../recording/recording.js';
import { Op } from '../store/format.js';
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
  | 'start hooks'
  /** Scans for the writes of `afterUpdate` hooks. */
  | 'hooks'
  | 'commit';

export function advance(branch: Branch, roots: Roots, phase: Phase): void {
  const { capture } = branch;
  if (phase === 'commit') branch.commit();
  else if (phase === 'start update') capture.writer.out.byte(Op.UpdateStart);
  else if (phase === 'start hooks') capture.writer.out.byte(Op.UpdateEnd);
  else {
    roots.sample();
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
    if (phase !== 'commit') return;
    this.sides.fit();
    this.branch.evict(this.sides.reserved);
  }

  /** A small state gets a full scan, so that a seek cannot lose a key that only the rolling check would have found. */
  scanBeforePause(): void {
    if (this.isEmpty) return;
    const { capture } = this.branch;
    if (isSmall(capture.dictionary)) capture.markAllDirty(true);
    else capture.checkGetters();
    this.advance('outside');
  }

  /** Makes another branch the live one. A branch that is over the limits, such as a long file's, stays whole until its next frame. */
  switchTo(branch: Branch, keepsOld: boolean): void {
    const old = this.branch;
    old.dispose();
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

  private dropOpenFrame(): void {
    const { branch } = this;
    this.switchTo(this.isEmpty ? new Branch(this.settings) : branch.fork(branch.ring.last), false);
    this.branch.ring.first = branch.ring.first;
    Object.assign(this.branch.notes, branch.notes);
  }

  private recover(fault: unknown): void {
    const { branch, isEmpty } = this;
    const error = explain(fault, branch, this.settings);
    this.dropOpenFrame();
    if (isEmpty || !(fault instanceof StateTooLarge)) throw error;
    this.isStopped = true;
    warn(`Recording has stopped after frame ${branch.ring.last}, and the game goes on. ${error.message}`);
  }
}

export function explain(fault: unknown, { capture }: Branch, { maxBytes }: Settings): TickbackError {
  if (fault instanceof StateTooLarge) return tooLarge(capture.nodes, fault, maxBytes);
  if (fault instanceof TickbackError) return fault;
  const message = `The frame was not stored, because reading the state threw: ${messageOf(fault)}. Check the ignore and opaque functions, and make other libraries' proxies opaque.`;
  return new TickbackError('SCAN_FAILED', message, { cause: fault });
}
