import { describeBytes, TickbackError, warn } from '../../base/errors.js';
import { runSync, type Task } from '../../base/task.js';
import { rootHandles } from '../../capture/restore/patch.js';
import { ResolvedFrame } from '../../capture/restore/resolved-frame.js';
import { boundValue } from '../../capture/restore/restore.js';
import { MovingView, type Source } from '../../recording/frame-view.js';
import { moveTo, moveToNotes } from '../../recording/move-to.js';
import type { History } from '../../recording/recording.js';
import type { Recording } from '../../recording/types.js';
import { keyframeBytes } from '../../store/chunk.js';
import { Cursor } from '../../store/cursor.js';
import { CONSTANTS, MAX_CELLS } from '../../store/format.js';
import { Branch, type Past } from '../branch.js';
import { Discarded } from '../discarded.js';
import { Lineage } from '../lineage.js';
import { ObjectTable } from '../object-table.js';
import { Provenance } from '../provenance.js';
import type { Recorder } from '../recorder.js';
import type { Timeline } from '../timeline.js';
import { FileLayouts } from './file-layouts.js';
import { describeKept, doubtAboutDeleted, exemptGainedFields, setupWithout } from './gained-fields.js';
import { LookAlikes } from './look-alikes.js';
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
  source?.storeState?.();
  if (!source || source.ring.last < source.ring.first) {
    throw new TickbackError(
      'BAD_ARGUMENT',
      'load() was given no frames. Pass the bytes of a file, or a Recording that has some.',
    );
  }
  const own = source instanceof Discarded ? source.branch : source;
  if (!(own instanceof Branch && own.settings === recorder.settings))
    return yield* importRecording(recorder, source, onFrame);
  return yield* forkOf(own, own.ring.last);
}

export function* forkOf(branch: Branch, frame: number): Task<Branch> {
  yield* moveToNotes(branch.playhead, frame);
  return yield* branch.forkTask(frame);
}

/** Finds a live value for every node of a history from another process. */
function* importRecording(recorder: Recorder, source: Source, onFrame?: (frame: number) => void): Task<Branch> {
  const { settings, branch: old, isEmpty } = recorder;
  const { roots, names, setup, maxBytes } = settings;
  const { ring, origin } = source;
  const { first, last } = ring;
  const view = new MovingView(source, new Cursor(ring, true));
  const isUnplayed = !setup.usesLoop && old.ring.last <= 0 && !old.provenance.file;
  const matcher = new Matcher(view, yield* recorder.capturePresent(), settings, isUnplayed);
  setup.sampleNewRoots(isEmpty);
  yield* matcher.matchAll();
  const layouts = new FileLayouts(view.reader, matcher.values, roots);
  const lookAlikes = new LookAlikes(matcher, layouts, names);
  const validator = new LoadValidator(view, matcher, layouts, lookAlikes, roots);
  yield* validator.run(onFrame);
  for (const frame of new Set([first, last])) yield* lookAlikes.checkConstants(yield* moveTo(view, frame));

  const past = yield* pastOf(view, new Rebuilder(matcher.values, validator.lockedLate, maxBytes), maxBytes);
  const { kept, undecided } = yield* exemptGainedFields(matcher, layouts, settings, origin?.setup);
  const doubts = [...lookAlikes.doubts(), doubtAboutDeleted(undecided)];
  const file = { last, setup: origin?.setup ?? setupWithout(setup.all, kept), doubts };
  const known = origin ?? { engines: [{ from: first }], firstPlayedId: matcher.firstPlayedId };
  const branch = yield* Branch.from(settings, {
    ...past,
    provenance: new Provenance(setup, known, last, file),
    lineage: Lineage.start(source.bookmarks).fork(first, last),
  });
  if (kept.size > 0) warn(describeKept(kept, origin ? undefined : first));
  lookAlikes.warn();
  return branch;
}

/** The frames up to the one that the view holds, and that frame's live values. */
function* pastOf(view: MovingView, rebuilder: Rebuilder, maxBytes: number): Task<Omit<Past, 'provenance' | 'lineage'>> {
  const { cursor, frame: last } = view;
  const { dictionary } = cursor;
  const values: unknown[] = [...CONSTANTS];
  while (values.length < dictionary.rowCount)
    yield void values.push(rebuilder.valueOf(dictionary, values.length, last));
  rebuilder.lend(dictionary);
  // Reading a binding's copy can fail too, and a restore does that only after it has written the objects.
  const resolved = ResolvedFrame.of(dictionary, values);
  for (const handle of rootHandles(resolved)) yield void boundValue(resolved, handle);
  const keyframe = cursor.keyframe();
  if (keyframeBytes(keyframe) > maxBytes) {
    const message = `One frame of this recording takes ${describeBytes(keyframeBytes(keyframe))}, which is more than maxBytes. Raise maxBytes.`;
    throw new TickbackError('STATE_TOO_LARGE', message);
  }
  const ring = cursor.ringSoFar();
  // A file's fills have no live objects, and the game can make them again.
  ring.fills = [];
  ring.maxCells = MAX_CELLS;
  return { ring, keyframe, values, objects: (capture) => new ObjectTable(capture, [], { last, rebuilder }) };
}
