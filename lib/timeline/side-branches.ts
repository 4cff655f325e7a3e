import { describeBytes, TickbackError } from '../base/errors.js';
import { History } from '../recording/recording.js';
import { keyframeBytes } from '../store/chunk.js';
import { Branch } from './branch.js';
import { Discarded } from './discarded.js';
import type { Settings } from './settings.js';

/** Beyond this many, the oldest that is not kept goes, so that counting their bytes stays quick. */
const MAX_BRANCHES = 100;
/** Kept branches may take this share of the budget from the live history. */
const KEPT_SHARE = 0.5;
/** Beside its frames, a branch holds a capture and a playhead. They measure 2 to 6 times its state, and 48 kB at least. */
const OVERHEAD_PER_STATE_BYTE = 5;
const LEAST_OVERHEAD = 2 ** 16;

/** A run beside the live history. */
export interface SideBranch {
  readonly id: number;
  /**
   * - `future`: what a resume from the past, or a load, replaced.
   * - `edits`: the edits of a pause that a move would have dropped. They are its last frame.
   * - `added`: a tool's own run, or a recording.
   */
  readonly kind: 'future' | 'edits' | 'added';
  readonly history: History;
  /** Undefined for a recording, which has no live objects and shares no frame. */
  readonly branch: Branch | undefined;
  /** What each edit was, for the kind `edits`. */
  readonly edits?: readonly string[];
  name?: string;
  /** Set it through `keep`. */
  isKept?: boolean;
}

/** The runs beside the live history. They share its budget, and are evicted before it unless they are kept. */
export class SideBranches {
  /** The oldest comes first. */
  all: readonly SideBranch[] = [];
  private lastId = 0;
  private bytes = 0;
  private keptBytes = 0;
  /** What the bytes were counted for: the list, and the live branch's oldest chunk. */
  private counted: { all: unknown; chunk: unknown } | undefined;

  constructor(
    private readonly owner: { readonly branch: Branch; readonly history: History; readonly settings: Settings },
  ) {}

  /** The newest future. */
  get discarded(): SideBranch | undefined {
    return this.all.filter(({ kind }) => kind === 'future').at(-1);
  }

  /** The bytes that the live history must leave to the kept branches. */
  get reserved(): number {
    return Math.min(this.keptBytes, this.keptLimit);
  }

  /** What they take beside the live history. */
  get size(): number {
    this.count();
    return this.bytes;
  }

  get(id: number): SideBranch {
    const side = this.all.find((each) => each.id === id);
    if (side) return side;
    const message = 'That branch is gone: it was deleted, or evicted to make room. Keep a branch, or raise maxBytes.';
    throw new TickbackError('NO_BRANCH', message);
  }

  /** The frame after which it parts from the live history. It is -1 if they share none. */
  lastShared({ branch }: SideBranch): number {
    return branch?.lastShared(this.owner.branch) ?? -1;
  }

  /**
   * Lists a run without moving the game. A branch stops following the game here. The run is kept if that is asked and
   * there is room. Otherwise it stays at least until the game makes a frame, or another run is listed.
   */
  add(run: Branch | History, about: Partial<Omit<SideBranch, 'history' | 'branch'>> = {}): SideBranch {
    this.fit();
    const frames = run instanceof Branch ? this.framesOf(run) : { history: run, branch: undefined };
    const side: SideBranch = { id: ++this.lastId, kind: 'added', ...about, ...frames };
    side.isKept &&= this.hasRoomToKeep(side);
    this.all = [...this.all, side];
    return side;
  }

  /** Call it with the old live branch, once another has taken its place. */
  addFuture(old: Branch): void {
    const holds = (outer: Branch, inner: Branch | undefined): boolean => inner?.lastShared(outer) === inner?.ring.last;
    const futures = this.all.filter(({ kind, branch }) => kind !== 'edits' && branch);
    // A branch that was switched to is the live history now. It stays listed only for its name, or because it is kept.
    const isAbsorbed = (side: SideBranch): boolean =>
      !side.name && !side.isKept && holds(this.owner.branch, side.branch);
    const twin = futures.find(({ branch }) => holds(old, branch) && holds(branch!, old));
    this.all = this.all.filter((side) => side !== twin && !(futures.includes(side) && isAbsorbed(side)));
    this.all = [...this.all, { id: ++this.lastId, ...twin, kind: 'future', ...this.framesOf(old) }];
  }

  keep(side: SideBranch, isKept: boolean): void {
    if (isKept && !this.hasRoomToKeep(side)) {
      const message = `Kept branches may take ${describeBytes(this.keptLimit)}, and this one does not fit. Save it, stop keeping another, or raise maxBytes.`;
      throw new TickbackError('STATE_TOO_LARGE', message);
    }
    side.isKept = isKept;
    this.counted = undefined;
  }

  remove(side: SideBranch): void {
    this.all = this.all.filter((other) => other !== side);
    this.counted = undefined;
  }

  clear(): void {
    this.all = [];
    this.counted = undefined;
  }

  /** Evicts until they fit beside the live branch, oldest first. A kept branch loses only early frames, and only beyond its share. */
  fit(): void {
    const { branch: live, settings } = this.owner;
    for (this.count(); this.all.length > 0; this.count()) {
      const isTooMany = this.all.length > MAX_BRANCHES;
      if (!isTooMany && this.bytes + live.bytes <= settings.maxBytes) return;
      const victim = this.nextVictim();
      if (!victim) return;
      const next = victim.branch?.ring.chunks.at(1);
      if (!(next && (victim.isKept || !isTooMany) && victim.branch!.evictBefore(next.first))) this.remove(victim);
      this.counted = undefined;
    }
  }

  private get keptLimit(): number {
    return this.owner.settings.maxBytes * KEPT_SHARE;
  }

  private nextVictim(): SideBranch | undefined {
    const loose = this.all.find(({ isKept }) => !isKept);
    if (loose || this.keptBytes <= this.keptLimit) return loose;
    return this.all.find(({ branch }) => branch && branch.ring.chunks.length > 1);
  }

  private framesOf(branch: Branch): Pick<SideBranch, 'history' | 'branch'> {
    const source = new Discarded(branch);
    return { history: Object.assign(new History(() => source), { details: this.owner.history.details }), branch };
  }

  /** Whether the newest chunk of each would fit, which is the least that a kept branch is left with. */
  private hasRoomToKeep(side: SideBranch): boolean {
    const least = ({ branch, history }: SideBranch): number =>
      branch
        ? keyframeBytes(branch.ring.newest.keyframe) + branch.ring.newest.frameBytes + overheadOf(branch)
        : history.bytes;
    const others = this.all.filter((other) => other.isKept && other !== side);
    return others.reduce((sum, other) => sum + least(other), least(side)) <= this.keptLimit;
  }

  /** A part that several branches share is counted once, for the one that would be evicted last. */
  private count(): void {
    const { all, counted } = this;
    const live = this.owner.branch;
    if (counted?.all === all && counted.chunk === live.ring.chunks[0]) return;
    this.counted = { all, chunk: live.ring.chunks[0] };
    this.bytes = this.keptBytes = 0;
    if (all.length === 0) return;
    const { discarded } = this;
    const seen = new Set<unknown>();
    live.bytesNotIn(seen);
    for (const side of [...all].reverse().sort((a, b) => Number(!a.isKept) - Number(!b.isKept))) {
      const { source } = side.history;
      if (source instanceof Discarded) source.bytes = source.branch.bytesNotIn(seen);
      // The live branch's overhead is outside the budget, and so is that of the branch it replaced.
      const bytes = source.bytes + (side.branch && side !== discarded ? overheadOf(side.branch) : 0);
      this.bytes += bytes;
      if (side.isKept) this.keptBytes += bytes;
    }
  }
}

function overheadOf({ capture }: Branch): number {
  return LEAST_OVERHEAD + capture.writer.stateBytes * OVERHEAD_PER_STATE_BYTE;
}
