import { COPIES } from '../capture/copy.js';
import { areAlike } from '../capture/restore/contents.js';
import { Patch } from '../capture/restore/patch.js';
import { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import { revive } from '../capture/restore/restore.js';
import type { Clock } from '../loop/clock.js';
import type { InputSource } from '../loop/frame-runner.js';
import type { Sources } from '../loop/globals.js';
import type { AnswerLog } from '../loop/inputs.js';
import { MovingView } from '../recording/frame-view.js';
import { FIRST_NODE, Handle, Op } from '../store/format.js';
import type { Node } from '../store/node-reader.js';
import type { Ring } from '../store/ring.js';
import type { Branch } from '../timeline/branch.js';
import { describeDoubts } from '../timeline/load/doubt.js';

/** A damaged file can claim any number of arguments. */
const MAX_ARGUMENTS = 2 ** 16;

/** Goes through recorded frames a part at a time, and feeds the live game what each was given. */
export class InputFeeder {
  readonly view: MovingView;
  readonly resolved: ResolvedFrame;
  /** By handle: the live value that stands for a recorded node, and that node's id. */
  private liveObjects: unknown[] = [];
  private nodeIds: number[] = [];
  /** The nodes with lower ids were made before the frame of `startAt` ended. */
  private firstNewId = 0;
  private hasHooks = false;
  /** Whether `enterFrame` has left any of the frame to decode. */
  private hasMore = false;
  private answers = new Map<string, unknown[]>();

  constructor(readonly branch: Branch) {
    this.view = new MovingView(branch);
    this.resolved = new ResolvedFrame(this.view.cursor.dictionary, (handle) => this.liveObjectOf(handle));
  }

  /**
   * Maps every node of the frame to its original object. Restore that frame before running the next one.
   * The frames after it are read from `line`: by default a fill if the frame is in one, and otherwise as they were stored.
   */
  startAt(frame: number, line?: Ring): void {
    const { dictionary } = this.view.at(frame, line).cursor;
    this.view.reader.checkState();
    this.liveObjects = this.branch.objects.valuesAt(dictionary, frame);
    this.firstNewId = dictionary.nextId;
    this.nodeIds = this.liveObjects.map((_, handle) => dictionary.id(handle));
  }

  /** The frame of `startAt`, in the form that restores quickest. It is right until the next frame is entered. */
  get opening(): ResolvedFrame {
    return ResolvedFrame.of(this.resolved.dictionary, this.liveObjects);
  }

  /** Whether the frame that it has decoded last has its state. */
  get hasState(): boolean {
    return this.resolved.dictionary.noState === undefined;
  }

  /** False for a node that the recorded update spawned, until `assign` has said what the re-run spawned in its place. */
  hasLiveObject(handle: number): boolean {
    return this.nodeIds[handle] === this.resolved.dictionary.id(handle);
  }

  assign(handle: number, liveObject: unknown): void {
    while (this.nodeIds.length <= handle) {
      this.nodeIds.push(-1);
      this.liveObjects.push(undefined);
    }
    this.liveObjects[handle] = liveObject;
    this.nodeIds[handle] = this.resolved.dictionary.id(handle);
  }

  /** The handle of the node that a live object stands for, or -1. */
  handleOf(liveObject: unknown): number {
    return this.liveObjects.indexOf(liveObject);
  }

  /** The original object or function of a node. */
  originalOf(handle: number): unknown {
    return this.branch.objects.valueAt(this.resolved.dictionary, handle, this.view.frame);
  }

  /** Makes the next frame's outside writes. Returns false, having made none, for a frame that has no update to run. */
  enterFrame(): boolean {
    const { view } = this;
    const patch = new Patch(this.resolved);
    const hadState = this.hasState;
    view.frame++;
    const opening = view.cursor.advance(patch);
    this.hasMore = opening === Op.UpdateStart;
    if (this.hasMore) patch.apply();
    else for (let op = opening; op !== Op.End;) op = view.cursor.advance();
    // A keyframe holds no outside writes, and neither does a stretch, so there its notes are enough.
    const isInStretch = !hadState || !this.hasState;
    return this.hasMore || (opening === Op.Jump && isInStretch && Number(view.note('updateTime')) >= 0);
  }

  /** Moves the view to what the recorded update left. */
  decodeUpdate(): void {
    this.hasHooks = this.hasMore && this.view.cursor.advance() === Op.UpdateEnd;
  }

  get times(): { time: number; frameTime: number } {
    return { time: Number(this.view.note('time')), frameTime: Number(this.view.note('frameTime')) };
  }

  /** What the frame's update was given. Call it after `decodeUpdate`. */
  recordedInputs(clock: Clock, globals: Sources | undefined): InputSource & { answers: AnswerLog } {
    const { view } = this;
    const args = this.note('args');
    this.answers = (this.note('inputs') as Map<string, unknown[]> | undefined) ?? new Map();
    return {
      args: Array.isArray(args) ? (Array.prototype.slice.call(args, 0, MAX_ARGUMENTS) as unknown[]) : [],
      hasOutsideWrites: true,
      globals,
      answers: { byInput: this.answers, spawned: this.note('spawned') },
      start: () => {
        clock.rewindTo(view);
        clock.draws = Number(view.note('drawsBefore'));
        return this.times;
      },
      hasHooks: () => this.hasHooks,
      runHooks: () => this.redoHookWrites(clock),
    };
  }

  /** The name of an input whose logged answer, which is a copy, the last update wrote to. */
  writtenInput(): string | undefined {
    const logged = this.note('inputs') as Map<string, unknown[]> | undefined;
    return [...this.answers].find(([name, given]) => !areAlike(given, logged?.get(name), COPIES))?.[0];
  }

  /** The hooks are not run, but their writes are made and their random draws count. */
  private redoHookWrites(clock: Clock): void {
    const { view } = this;
    const drawsBefore = Number(view.note('draws'));
    const patch = new Patch(this.resolved);
    view.cursor.advance(patch);
    patch.apply();
    clock.draws += Number(view.note('draws')) - drawsBefore;
  }

  /** What a load could not check, and may have made this frame differ. An object that the re-run spawned is the game's own. */
  doubts(): string[] {
    const isInUse = ({ id, handle }: Node): boolean =>
      id < this.firstNewId ||
      (this.resolved.dictionary.id(handle) === id &&
        this.nodeIds[handle] === id &&
        this.liveObjects[handle] === this.originalOf(handle));
    return describeDoubts(this.branch.provenance.doubtsAt(this.view.frame), isInUse);
  }

  private liveObjectOf(handle: number): unknown {
    if (handle >= FIRST_NODE && !this.hasLiveObject(handle)) this.assign(handle, this.originalOf(handle));
    return this.liveObjects[handle];
  }

  /** A fresh copy of one of the frame's notes. */
  note(name: string): unknown {
    const { reader } = this.view;
    const index = reader.shape(reader.value(Handle.Notes) as Node).keys.indexOf(name);
    return index < 0 ? undefined : revive(this.resolved, reader.dictionary.position(Handle.Notes) + index, reader);
  }
}
