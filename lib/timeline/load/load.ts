import { drain } from '../../base/drain.js';
import { describeBytes, TickbackError } from '../../base/errors.js';
import { MovingView, type Source } from '../../recording/frame-view.js';
import type { History } from '../../recording/recording.js';
import type { Recording } from '../../recording/types.js';
import { keyframeBytes } from '../../store/chunk.js';
import { CONSTANTS, FIRST_NODE } from '../../store/format.js';
import { Branch } from '../branch.js';
import { Discarded } from '../discarded.js';
import type { Recorder } from '../recorder.js';
import type { Timeline } from '../timeline.js';
import { Matcher } from './matcher.js';
import { Rebuilder } from './rebuilder.js';
import { Survey } from './survey.js';

export function load(timeline: Timeline, recording: Recording): void {
  timeline.checkIdle('load');
  const source = (recording as Partial<History> | undefined)?.source;
  if (!source || source.ring.last < source.ring.first) {
    throw new TickbackError(
      'BAD_ARGUMENT',
      'load() was given no frames. Pass the bytes of a file, or a Recording that has some.',
    );
  }
  const own = source instanceof Discarded ? source.branch : source;
  const isOwn = own instanceof Branch && own.settings === timeline.recorder.settings;
  timeline.adopt(isOwn ? own.fork(own.ring.last) : transplant(timeline.recorder, source));
}

/** Finds a live value for every node of a history from another process. It changes nothing in the game. */
function transplant(recorder: Recorder, source: Source): Branch {
  const { settings } = recorder;
  const { first, last } = source.ring;
  const view = new MovingView(source);
  const matcher = new Matcher(view, recorder.capturePresent(), settings.names);
  // A game that has just started is most like the first frame, but the last is the one that it will show.
  matcher.matchFrame(first, false);
  matcher.matchFrame(last, true);
  matcher.matchFrame(first, true);
  new Survey(view, matcher, settings.roots).run();

  const rebuilder = new Rebuilder(matcher.values);
  const { cursor } = view.at(last);
  const { dictionary } = cursor;
  const values = Array.from({ length: dictionary.rowCount }, (_, handle) =>
    handle < FIRST_NODE ? CONSTANTS[handle] : rebuilder.valueOf(dictionary, handle),
  );
  const keyframe = cursor.keyframe();
  if (keyframeBytes(keyframe) > settings.maxBytes) {
    const message = `One frame of this recording takes ${describeBytes(keyframeBytes(keyframe))}, which is more than maxBytes. Raise maxBytes.`;
    throw new TickbackError('STATE_TOO_LARGE', message);
  }
  const cast = { last, valueOf: rebuilder.valueOf.bind(rebuilder) };
  return drain(Branch.from(settings, { ring: cursor.ringSoFar(), keyframe, values, cast }));
}
