import { TickbackError } from '../../base/errors.js';
import { rewrittenCode } from '../../base/rewritten.js';
import type { Input } from '../../explore/inputs/input.js';
import { InputShape } from '../../explore/inputs/learn.js';
import type { RecordedInputs } from '../../explore/inputs/recorded.js';
import type { PageDriver } from '../../explore/page-driver.js';
import type { Given, Internals } from '../../rewind/internals.js';
import type { RewindDebugger } from '../debugger.js';
import type { Completeness } from '../develop/completeness.js';
import type { ReplayMicrotasks } from '../frames/replay-microtasks.js';
import type { Step } from '../frames/steps.js';
import type { Turns } from '../frames/turns.js';
import { TICKS_PER_MS } from '../log/format.js';
import type { LogPosition } from '../log/position.js';
import { isReplaying, page } from '../page.js';
import { skipDrawing, type Skipping } from '../rerun/skip-drawing.js';
import type { Sight } from '../sight.js';
import { FrameMaker } from './frame-maker.js';

const REMEDY =
  'To shrink a crash, save the recording and run tickback shrink on it with --page, which runs the page from its start.';
const DIALOGS = ['confirm', 'prompt'];

interface Session {
  readonly internals: Internals;
  readonly turns: Turns;
  readonly position: LogPosition;
  readonly completeness: Completeness;
  readonly sight: Sight;
  readonly replayMicrotasks: ReplayMicrotasks;
  readonly debugger: RewindDebugger;
}

/** The search that is running. */
let current: SessionDriver | undefined;
let skipsDrawing = false;
let readsPixels = false;
/** A failure is played again before it counts, so one that came of a missing picture is dropped. */
const SKIPPING: Skipping = {
  leavesOut: () => (current && !readsPixels && isReplaying() ? 'all' : undefined),
  onStaleRead: () => void (readsPixels ||= current !== undefined && isReplaying()),
};

/** Plays an attached page in place, on events and turns that it makes up. */
export class SessionDriver implements PageDriver {
  firstFrame = 0;
  private readonly maker = new FrameMaker(page.state);
  private readonly undoneBefore: number;
  /** Those of the frame that is running. */
  private answers = new Map<string, unknown[]>();

  constructor(
    private readonly session: Session,
    fromHere: boolean,
  ) {
    const { completeness, position } = session;
    const code = rewrittenCode();
    if (!session.sight.isWhole()) {
      const message = `The game seems to have state that is not recorded, such as a closure's variables, and a search would move that on. Open it with the plugin or tickback serve, which record all of it. ${REMEDY}`;
      throw inexact(message);
    }
    // State that no scan can read makes it grow at every call.
    if (code && code.progress() !== code.progress())
      throw inexact(`A search returns to earlier states, and no restore can put back ${code.progressCause}. ${REMEDY}`);
    if (fromHere && position.isOwnRun && position.turn < completeness.changedIn) {
      const remedy =
        'Continue from this frame, which runs the page from its start. Then pause, and explore from there.';
      throw inexact(`This frame was restored without ${completeness.cause}. ${remedy}`);
    }
    completeness.wasSearched = true;
    this.undoneBefore = session.replayMicrotasks.undone;
    session.turns.beforeAsk = (name, read): void => this.answer(name, read);
    if (!skipsDrawing) skipDrawing(SKIPPING);
    [current, skipsDrawing] = [this, true];
  }

  learn(recorded: RecordedInputs): InputShape {
    const { completeness, internals } = this.session;
    for (const [frame, { args }] of recorded) {
      const [steps, , time, turn = Infinity] = args as [Step[], unknown, number?, number?];
      // The first release's frames have no time. A turn that has set the game up must not run again.
      if (time === undefined) recorded.delete(frame);
      if (time === undefined || steps.some(({ isSkipped }) => isSkipped)) this.firstFrame = frame;
      else if (turn < completeness.changedIn) this.firstFrame = frame + 1;
    }
    if (page.startedAfter < Infinity) this.firstFrame = Math.max(this.firstFrame, page.startedAfter);
    this.maker.learn(recorded);
    const shape = new InputShape([], internals.history.tickRate);
    shape.controls.push(...this.maker.controls.map((control, index) => control.toControl(index)));
    return shape;
  }

  frameOf(input: Input, previous: Input | undefined): Given {
    const { steps, beat, time } = this.maker.make(input, previous);
    const elapsed = Math.round((time - page.state.time) * 1000);
    this.answers = new Map();
    return { args: [steps, beat, time, undefined, true], answers: this.answers, elapsed };
  }

  check(): void {
    if (this.session.replayMicrotasks.undone === this.undoneBefore) return;
    throw inexact(
      `The search has stopped, since the game changes its state after an await or a then(), and a search cannot wait for those. Do that work in a timer or an animation callback. ${REMEDY}`,
    );
  }

  dispose(): void {
    this.session.turns.beforeAsk = current = undefined;
  }

  /** Storage and gamepads answer as they last did. A dialog that the player has never answered ends the run. */
  private answer(name: string, read: () => unknown): void {
    const { stored } = page.state;
    const answers = this.answers.get(name) ?? [];
    this.answers.set(name, answers);
    // A loop is waiting for the clock.
    if (name === 'performance.now') answers.push(page.recorder.time + 1 / TICKS_PER_MS);
    else if (stored?.has(name)) answers.push(stored.get(name));
    else if (!DIALOGS.includes(name)) answers.push(read());
    else {
      const known = this.session.debugger.reads.find(name, Infinity);
      if (known) answers.push(known.value);
    }
  }
}

function inexact(message: string): TickbackError {
  return new TickbackError('NOT_EXACT', message);
}
