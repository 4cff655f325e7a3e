import { messageOf, TickbackError, warn } from '../base/errors.js';
import type { Task } from '../base/task.js';
import { Capture } from '../capture/capture.js';
import { tooLarge } from '../capture/scan/too-large.js';
import { History } from '../recording/recording.js';
import { Op } from '../store/format.js';
import { StateTooLarge } from '../store/frame-writer.js';
import { Branch } from './branch.js';
import { Discarded } from './discarded.js';
import type { Roots } from './roots.js';
import type { Settings } from './settings.js';

/** How many nodes a part of a scan places, and how many it frees. */
const NODES_IN_PART = 1024;

/** A step in the making of a frame. */
export type Phase =
  /** Takes in writes made outside an update. More can follow, until the update starts. */
  | 'outside'
  /** The same, in parts until the capture is settled. Any other scan finishes it first. */
  | 'first part'
  | 'next part'
  | 'start update'
  | 'update'
  | 'start hooks'
  | 'hooks'
  | 'commit';

export function advance(branch: Branch, roots: Roots, phase: Phase): void {
  const { capture } = branch;
  if (phase === 'commit') branch.commit();
  else if (phase === 'start update') capture.writer.out.byte(Op.UpdateStart);
  else if (phase === 'start hooks') capture.writer.out.byte(Op.UpdateEnd);
  else if (phase === 'next part') capture.settle(NODES_IN_PART);
  else {
    roots.sample();
    if (phase === 'update') capture.scanUpdate();
    else capture.scanOutside(phase === 'hooks', phase === 'first part' ? NODES_IN_PART : undefined);
  }
}

/** Owns the live branch and the discarded one, keeps them within the budget, and keeps them whole when a scan fails. */
export class Recorder {
  branch: Branch;
  discarded: Discarded | undefined;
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

  /** If this throws or stops the recording, the open frame is dropped. Its changes are seen again by the next scan. */
  advance(phase: Phase, mayRetry = true): void {
    if (this.isStopped) return;
    try {
      this.isScanning = true;
      advance(this.branch, this.roots, phase);
      this.isScanning = false;
    } catch (error) {
      this.isScanning = false;
      // A field that has become a getter throws in the quick comparison, and a close look leaves it alone.
      const retries = mayRetry && !(error instanceof StateTooLarge) && !(error instanceof TickbackError);
      if (!retries) return this.recover(error);
      this.dropOpenFrame();
      this.branch.capture.markAllDirty(true);
      return this.advance(phase, false);
    }
    if (phase !== 'commit') return;
    this.fitDiscarded();
    this.branch.evict();
  }

  /** Takes in outside writes, in as many steps as they need. */
  *advanceInParts(): Task<void> {
    for (this.advance('first part'); !this.branch.capture.isSettled; this.advance('next part')) yield;
  }

  /** Call it before reading the tip, which is not whole between those steps. */
  finishParts(): void {
    while (!this.branch.capture.isSettled && !this.isScanning) this.advance('next part');
  }

  /** Makes another branch the live one. One that is over the limits, as a long file is, stays whole until its next frame. */
  switchTo(branch: Branch, keepsOld: boolean): void {
    const old = this.branch;
    old.dispose();
    this.branch = branch;
    this.history.release();
    this.isStopped = false;
    if (keepsOld) this.discarded = new Discarded(old);
    this.fitDiscarded();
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
    this.discarded = undefined;
    this.switchTo(new Branch(this.settings), false);
    this.isStopped = true;
  }

  private fitDiscarded(): void {
    if (this.discarded?.makeRoomFor(this.branch, this.settings.maxBytes) === false) this.discarded = undefined;
  }

  private dropOpenFrame(): void {
    const { branch } = this;
    this.switchTo(this.isEmpty ? new Branch(this.settings) : branch.fork(branch.ring.last), false);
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
