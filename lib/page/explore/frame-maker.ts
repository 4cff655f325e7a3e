// Turns a page's recorded frames into the explorer's inputs, and the explorer's inputs into frames.
import type { Input } from '../../explore/inputs/input.js';
import type { RecordedInputs } from '../../explore/inputs/recorded.js';
import { nameOf } from '../frames/step-runner.js';
import type { Beat, Step } from '../frames/steps.js';
import { describeRecord, type EventRecord } from '../input/records.js';
import { MIN_FRAME_MS, TICKS_PER_MS } from '../log/format.js';
import type { PageState } from '../state.js';
import { firstDue, hasLoop, isLoop } from '../turns/callbacks.js';
import { controlOf, isMove, isPress, isRelease, PageControl, type Value } from './controls.js';

const FRAME_MS = 1000 / 60;

/** The turns of one frame, which ends at `time`. */
export interface FrameTurns {
  readonly steps: readonly Step[];
  readonly beat: Beat | undefined;
  readonly time: number;
}

interface RecordedFrame extends FrameTurns {
  /** When the frame before it ended. */
  readonly start: number;
  /** For each step, the control that it belongs to. */
  readonly owners: readonly (PageControl | undefined)[];
  readonly values: ReadonlyMap<PageControl, Value>;
  readonly heldBefore: ReadonlySet<PageControl>;
}

/** An input that has come from the history keeps its turns, so that a recorded failure comes again with its very timing. */
type PageInput = Input & { readonly recorded?: RecordedFrame };

export class FrameMaker {
  /** An input has one argument for each. */
  readonly controls: PageControl[] = [];

  constructor(private readonly state: PageState) {}

  /** Replaces the inputs. */
  learn(inputs: RecordedInputs): void {
    const held = new Map<PageControl, Value>();
    let start: number | undefined;
    for (const [frame, input] of inputs) {
      const [steps, beat, time] = input.args as [Step[], Beat | undefined, number];
      const heldBefore = new Set(held.keys());
      const values = new Map<PageControl, Value>();
      const owners = steps.map(({ event }) => event && this.follow(event, held, values));
      for (const [control, value] of held) values.set(control, value);
      const recorded = { steps, beat, time, start: start ?? time - FRAME_MS, owners, values, heldBefore };
      const args = this.controls.map((control) => values.get(control));
      inputs.set(frame, { ...input, args, answers: {}, recorded } as PageInput);
      start = time;
    }
  }

  make({ args, recorded }: PageInput, previous: Input | undefined): FrameTurns {
    const { state } = this;
    const turns = recorded ? later(recorded, state.time - recorded.start) : this.nextTurns();
    const presses = [...state.held.values()];
    const events: EventRecord[] = [];
    const changed = new Set<PageControl | undefined>();
    for (const [index, control] of this.controls.entries()) {
      const value = (args[index] || undefined) as Value;
      const press = presses.find((event) => controlOf(event) === control.name);
      const isAsRecorded =
        recorded && recorded.values.get(control) === value && recorded.heldBefore.has(control) === !!press;
      if (isAsRecorded) continue;
      changed.add(control);
      events.push(...control.eventsTo(value, previous?.args[index] as Value, press));
    }
    const time = Math.min(turns.steps[0]?.turn.time ?? Infinity, turns.time);
    const steps = [
      ...events.map((event) => ({ what: describeRecord(event), event, turn: { time } })),
      ...turns.steps.filter((_, index) => !changed.has(recorded?.owners[index])),
    ];
    return {
      ...turns,
      steps: steps.map((step, index) => ({
        ...step,
        serial: state.steps + index,
        turn: { time: step.turn.time, answers: {} },
      })),
    };
  }

  /** Notes what an event does to its control, and returns that. */
  private follow(
    event: EventRecord,
    held: Map<PageControl, Value>,
    values: Map<PageControl, Value>,
  ): PageControl | undefined {
    const dragged = isMove(event) ? [...held.keys()].find(({ hasPoints }) => hasPoints) : undefined;
    const name = dragged?.name ?? controlOf(event);
    if (name === undefined) return undefined;
    let control = this.controls.find((each) => each.name === name);
    if (!control) this.controls.push((control = new PageControl(name, event)));
    const value = control.note(event);
    if (value) values.set(control, value);
    if (isRelease(event)) held.delete(control);
    else if (isPress(event) || dragged) held.set(control, value);
    return control;
  }

  /** An animation frame at 60 Hz. A game that runs on a timer gets that timer's next turn. */
  private nextTurns(): FrameTurns {
    const { state } = this;
    const [pending] = state.animationFrames.values();
    const loops = [...state.timers.values()].filter(isLoop);
    const due = hasLoop(state.animationFrames) ? Infinity : Math.min(...loops.map((timer) => timer.due));
    const wanted = due === Infinity ? state.time + FRAME_MS : Math.max(due, state.time + MIN_FRAME_MS);
    // A timer runs once its time is past.
    const time = (Math.floor(wanted * TICKS_PER_MS) + 1) / TICKS_PER_MS;
    const hasWork = pending !== undefined || firstDue(state, time) !== undefined;
    return { steps: [], beat: hasWork ? { timestamp: time, name: pending ? nameOf(pending) : '' } : undefined, time };
  }
}

function later({ steps, beat, time }: FrameTurns, ms: number): FrameTurns {
  const move = (each: Beat | undefined): Beat | undefined =>
    each &&
    Object.fromEntries(
      Object.entries(each).map(([key, value]) => [key, typeof value === 'number' ? value + ms : value]),
    );
  return {
    steps: steps.map((step) => ({ ...step, beat: move(step.beat), turn: { ...step.turn, time: step.turn.time + ms } })),
    beat: move(beat),
    time: time + ms,
  };
}
