import { describe, messageOf, TickbackError } from '../base/errors.js';
import type { Task } from '../base/task.js';
import { copyInto, type CopyRules } from '../capture/copy.js';
import type { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import type { FrameRunner } from '../loop/frame-runner.js';
import { moveToNotes } from '../recording/move-to.js';
import { Reference } from '../store/detach.js';
import type { Stretch } from '../store/ring.js';
import type { Branch } from '../timeline/branch.js';
import { Fill, type Survivor } from '../timeline/fill.js';
import { advance, type Phase } from '../timeline/recorder.js';
import { InputFeeder } from './input-feeder.js';
import { Rerun } from './rerun.js';
import type { Failure } from './result.js';

/** A fill shows these as they were recorded, whatever the update does with them when it runs again. */
const KEPT_NOTES = ['plots', 'logs', 'shapes', 'updateTime'] as const;

/** Runs a stretch that was stored without state again, and checks it against the stored state after it. */
export class StretchRun extends Rerun {
  /** False if no stored state follows. */
  readonly isChecked: boolean;
  private readonly firstId: number;
  private readonly noteRules: CopyRules;

  /** The feeder and the fork are at the stored state before the stretch. */
  private constructor(
    runner: FrameRunner,
    feeder: InputFeeder,
    fork: Branch,
    private readonly stretch: Stretch,
    /** Whether it is compared with an earlier run, frame by frame. */
    private readonly isRepeat: boolean,
  ) {
    super(runner, feeder, fork, true);
    this.isChecked = feeder.branch.ring.storesState(stretch.to + 1);
    this.firstId = fork.capture.dictionary.nextId;
    const keeps = (object: object): boolean => fork.settings.names.has(object) || fork.capture.reaches(object);
    this.noteRules = { what: 'A note', keeps, isInput: false };
  }

  static *prepare(runner: FrameRunner, branch: Branch, stretch: Stretch, isRepeat = false): Task<StretchRun> {
    const start = stretch.from - 1;
    const feeder = new InputFeeder(branch);
    for (const view of [feeder.view, branch.playhead]) yield* moveToNotes(view, start);
    feeder.startAt(start);
    return new StretchRun(runner, feeder, yield* branch.forkTask(start), stretch, isRepeat);
  }

  /**
   * Whether the update has read random numbers or a clock that are not recorded. What they decide may be gone by the next
   * stored state, as a burst of sparks is. A second run reads others, and so shows whether they reach the state.
   * A clock that every update reads does not count, since physics engines time each step, and all their seeks would double.
   */
  get needsRepeat(): boolean {
    const { usedGlobals, updates } = this;
    return this.isDone && (usedGlobals.has('Math.random') || [...usedGlobals.values()].some((uses) => uses < updates));
  }

  get isDone(): boolean {
    return this.feeder.view.frame === this.stretch.to + Number(this.isChecked);
  }

  /** What the live objects must hold for the next frame to run. */
  get state(): ResolvedFrame {
    return this.branch.capture.resolved;
  }

  /** Runs the next frame, and throws `DIVERGED` if the run has left the recording. */
  runFrame(): void {
    const failure = this.next(false);
    if (failure?.divergence) throw diverged(this.stretch, failure, this.isRepeat);
  }

  override advance(phase: Phase): void {
    if (phase === 'update') this.keepNotes();
    advance(this.branch, this.runner.timeline.roots, phase);
  }

  /** Stops following the game. `toFill` still works. */
  dispose(): void {
    this.branch.dispose();
    for (const { dictionary } of [this.branch.capture, this.feeder.resolved]) dictionary.arena.releaseMemory();
  }

  /** Call it once the run is done. */
  toFill(): Fill {
    const { feeder, branch } = this;
    const { dictionary } = feeder.resolved;
    const history = feeder.branch;
    const { file } = history.provenance;
    const originals = history.objects.valuesAt(dictionary, feeder.view.frame);
    // What a load has rebuilt lacks all that is not recorded, so the re-run's own objects are the better ones.
    const isRebuilt = file !== undefined && feeder.view.frame <= file.last;
    const survivors: Survivor[] = [];
    for (const [handle, recorded] of this.isChecked ? this.comparison.spawned() : []) {
      const own = branch.capture.nodes.values[handle];
      const isCopy = branch.capture.nodes.policies[handle]?.mode === 'copy';
      if (!isCopy)
        survivors.push({ handle, id: dictionary.id(recorded), original: isRebuilt ? own : originals[recorded] });
    }
    const { ring, objects, capture } = branch;
    const run = { ring, objects, capture, start: this.stretch.from - 1, firstId: this.firstId };
    return new Fill(run, survivors, history.capture.dictionary.nextId);
  }

  /** The stored state after the stretch had no update. It has been compared, and is no part of the fill. */
  protected override restoreFrame(): undefined {}

  private keepNotes(): void {
    const notes = this.notes as unknown as Record<string, unknown>;
    for (const name of KEPT_NOTES) {
      const recorded = this.feeder.note(name);
      if (recorded !== notes[name]) notes[name] = copyInto(notes[name], recorded, this.noteRules);
    }
  }
}

function diverged({ from, to }: Stretch, { divergence, hint, error }: Failure, isRepeat: boolean): TickbackError {
  const { frame, path, recorded, actual } = divergence!;
  const show = (value: unknown): string => (value instanceof Reference ? value.description : describe(value));
  const before = isRepeat ? `was ${show(recorded)} when they last ran` : `was recorded as ${show(recorded)}`;
  const values = recorded === actual ? 'differs' : `is ${show(actual)}, and ${before}`;
  const what = path === '$error' ? `the update throws ${JSON.stringify(messageOf(error))}` : `${path} ${values}`;
  const frames = from === to ? `Frame ${from}` : `Frames ${from} to ${to}`;
  const message = `${frames} cannot be shown, because the game takes another course when they run again: in frame ${frame}, ${what}. ${hint}`;
  return new TickbackError('DIVERGED', message, { frame, path, ...(error !== undefined && { cause: error }) });
}
