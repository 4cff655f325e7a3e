import { messageOf } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { type FrameView, keeping, MovingView, type Source } from '../../recording/frame-view.js';
import { moveTo } from '../../recording/move-to.js';
import { parseCondition } from '../../recording/query/condition.js';
import { inputsIn } from '../../recording/query/read-notes.js';
import { searchFrames, whereHolds } from '../../recording/query/search.js';
import { UnseenPaths } from '../../recording/query/unseen-paths.js';
import { checkRange } from '../../recording/recording.js';
import type { ArgsOf } from '../inspector.js';
import { firstDifferentFrame } from '../queries/parting.js';
import { refuseMisspelt, spellCondition } from '../queries/spelling.js';
import { Views } from '../queries/views.js';
import { describePair, differencesOfAll } from '../queries/watchers.js';
import type { RunOutcome, Span, TriedFix } from '../types.js';
import type { Game } from './game.js';

const MAX_DIFFERENCES = 8;
const ignore = (): void => {};

/** Runs a range through the present code, sets that run aside as a branch, and goes back to the frame that was shown. */
export function* tryFix(game: Game, { condition: typed, ...range }: ArgsOf<'tryFix'>): Task<TriedFix> {
  const { rewind, internals } = game;
  rewind.pause();
  const recorded = keeping(internals.history.source);
  const { ring } = recorded;
  const asked = checkRange(ring, range);
  // The code has changed, so the recorded run cannot be filled in. It is judged by the frames that have state.
  const span = { from: ring.storedState(asked.from, -1) ?? asked.from, to: ring.storedState(asked.to, 1) ?? asked.to };
  const shown = Math.min(rewind.frame, recorded.ring.last);
  const condition = typed && spellCondition(yield* moveTo(new MovingView(recorded), span.to), typed);
  // A condition that could never hold would make any code look like a fix.
  if (condition) yield* checkPaths(recorded, span, condition);
  const old = yield* outcomeOf(recorded, span, condition);

  const result = yield* game.replay({ ...span, compare: false });
  const side = internals.setReplayAside('Tried fix', shown);
  const tried = keeping(side.history.source);
  const now = yield* outcomeOf(tried, { from: span.from, to: span.from + result.frames }, condition);
  // The error of a missing input is tickback's own, and says nothing of the fix.
  const stopped = result.divergence && (result.hint ?? messageOf(result.error));
  if (stopped && now.error?.frame === now.to) delete now.error;
  const gaps = ring.withoutState(span.from, span.to);
  const message = 'Some frames of the recorded run have no state, so what is said of it may have come about earlier.';
  const unchecked =
    gaps.length > 0
      ? [...(result.unchecked ?? []), { cause: 'no state', message, count: gaps.length, paths: [] }]
      : result.unchecked;
  const parting = yield* partingOf(recorded, tried, span.from + 1);
  return { branch: side.id, from: span.from, old, now, parting, stopped, unchecked };
}

function* checkPaths(source: Source, span: Span, condition: string): Task<void> {
  const unseen = new UnseenPaths(parseCondition(condition).paths);
  yield* searchFrames(
    source,
    { sees: () => unseen.paths.length === 0 },
    { ...span, onFrame: unseen.see, onUnsure: ignore },
  );
  for (const path of unseen.paths) refuseMisspelt(yield* moveTo(new MovingView(source), span.to), path);
  unseen.check();
}

function* outcomeOf(source: Source, { from, to }: Span, condition: string | undefined): Task<RunOutcome> {
  const outcome: RunOutcome = { to };
  const nan = whereHolds(parseCondition('NaN'));
  const given = condition ? whereHolds(parseCondition(condition)) : undefined;
  function start(before: FrameView | undefined): void {
    for (const test of [nan, given]) test?.start?.(before);
  }
  function sees(view: FrameView): boolean {
    const { frame } = view;
    const error = !outcome.error && view.note('error') !== undefined && inputsIn(view).error;
    if (error) outcome.error = { frame, text: `${error.name}: ${error.message}` };
    if (outcome.nanAt === undefined && nan.sees(view) === true) outcome.nanAt = frame;
    if (outcome.holdsAt === undefined && given?.sees(view) === true) outcome.holdsAt = frame;
    return false;
  }
  // The first frame is where both runs start.
  yield* searchFrames(source, { start, sees }, { from: from + 1, to, onUnsure: ignore });
  return outcome;
}

function* partingOf(recorded: Source, tried: Source, start: number): Task<TriedFix['parting']> {
  const views = new Views();
  const frame = yield* firstDifferentFrame(views, recorded, tried, start);
  if (frame === null) return undefined;
  const [before, after] = [yield* views.toKeep(recorded, frame), yield* views.toKeep(tried, frame)];
  const pairs = yield* differencesOfAll(before, after);
  const rows = pairs.slice(0, MAX_DIFFERENCES).map((pair) => describePair(before, after, pair));
  return { frame, total: pairs.length, rows };
}
