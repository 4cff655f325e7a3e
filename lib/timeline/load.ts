import { TickbackError } from '../base/errors.js';
import type { History } from '../recording/recording.js';
import type { Recording } from '../recording/types.js';
import { Discarded } from './discarded.js';
import type { Timeline } from './timeline.js';

export function load(timeline: Timeline, recording: Recording): void {
  timeline.checkIdle('load');
  const source = (recording as Partial<History> | undefined)?.source;
  if (!(source instanceof Discarded) || source.branch.settings !== timeline.recorder.settings) {
    throw new TickbackError('BAD_ARGUMENT', "load() was given no recording of this rewind's. Pass rewind.discarded.");
  }
  timeline.adopt(source.branch.fork(source.ring.last), false);
}
