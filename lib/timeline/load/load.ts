import { describeBytes, TickbackError } from '../../base/errors.js';
import { runSync, type Task } from '../../base/task.js';
import { MovingView, type Source } from '../../recording/frame-view.js';
import { moveTo } from '../../recording/move-to.js';
import type { History } from '../../recording/recording.js';
import type { Recording } from '../../recording/types.js';
import { keyframeBytes } from '../../store/chunk.js';
import { CONSTANTS } from '../../store/format.js';
import { Branch } from '../branch.js';
import { Discarded } from '../discarded.js';
import type { Recorder } from '../recorder.js';
import type { Timeline } from '../timeline.js';
import { Matcher } from './matcher.js';
import { Rebuilder } from './rebuilder.js';
import { LoadValidator } from './validator.js';

export function load(timeline: Timeline, recording: Recording): void {
  timeline.checkIdle('load');
  timeline.adopt(runSync(branchOf(timeline.recorder, recording)));
}

/** Makes the branch that the timeline will adopt. This changes nothing in the game. */
export function* branchOf(recorder: Recorder, recording: Recording, onFrame?: (frame: number) => void): Task<Branch> {
  const source = (recording as Partial<History> | undefined)?.source;
  if (!source || source.ring.last < source.ring.first) {
    throw new TickbackError(
      'BAD_ARGUMENT',
      'load() was given no frames. Pass the bytes of a file, or a Recording that has some.',
    );
  }
  const own = source instanceof Discarded ? source.branch : source;
  if (!(own instanceof Branch && own.settings === recorder.settings))
    return yield* importRecording(recorder, source, onFrame);
  yield* moveTo(own.playhead, own.ring.last);
  return yield* own.forkTask(own.ring.last);
}

/** Finds a live value for every node of a history from another process. */
function* importRecording(recorder: Recorder, source: Source, onFrame?: (frame: number) => void): Task<Branch> {
  const { settings } = recorder;
  const { first, last } = source.ring;
  const view = new MovingView(source);
  const matcher = new Matcher(view, yield* recorder.capturePresent(), settings.names);
  // A game that has just started is most like the first frame, but the last is the one that it will show.
  yield* matcher.matchFrame(first, false);
  yield* matcher.matchFrame(last, true);
  yield* matcher.matchFrame(first, true);
  yield* new LoadValidator(view, matcher, settings.roots).run(onFrame);

  const rebuilder = new Rebuilder(matcher.values);
  const { cursor } = yield* moveTo(view, last);
  const { dictionary } = cursor;
  const values: unknown[] = [...CONSTANTS];
  while (values.length < dictionary.rowCount) yield void values.push(rebuilder.valueOf(dictionary, values.length));
  const keyframe = cursor.keyframe();
  if (keyframeBytes(keyframe) > settings.maxBytes) {
    const message = `One frame of this recording takes ${describeBytes(keyframeBytes(keyframe))}, which is more than maxBytes. Raise maxBytes.`;
    throw new TickbackError('STATE_TOO_LARGE', message);
  }
  const objects = { last, valueOf: rebuilder.valueOf.bind(rebuilder) };
  return yield* Branch.from(settings, { ring: cursor.ringSoFar(), keyframe, values, objects });
}
