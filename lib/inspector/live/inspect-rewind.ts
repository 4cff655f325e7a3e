import { saveTask } from '../../recording/file/save.js';
import type { Rewind } from '../../rewind/api.js';
import { internalsOf } from '../../rewind/internals.js';
import type { Inspector } from '../inspector.js';
import { localInspector, type Pace } from '../local.js';
import { countWithoutState, rerunAt, picturePlayhead } from '../playhead.js';
import { Reader } from '../queries/reader.js';
import type { Status } from '../types.js';
import { type Looks, saveWithLooks } from '../world/stored.js';
import { commandsOf } from './commands.js';
import { consoleOf } from './console.js';
import { REFUSED_EXPLORATIONS } from './explore.js';
import { Game } from './game.js';
import { gamePlayhead } from './game-playhead.js';

export interface InspectOptions extends Pace {
  /** With `picture`, scrubbing moves only this viewer's picture, and the game plays on. Default `game`. */
  moves?: 'game' | 'picture';
  /** Refuses every command, and moves only its own picture. */
  readOnly?: boolean;
  /** What a server has said about the game. A save puts it into the file. */
  looks?: Looks;
}

/** One viewer's inspector of a live game. Undefined for a rewind that is not enabled, which has nothing to show. */
export function inspectRewind(
  rewind: Rewind,
  options: InspectOptions = {},
  caller = 'inspectRewind',
): Inspector | undefined {
  const internals = internalsOf(rewind, caller);
  if (!internals) return undefined;
  const { history, branches } = internals;
  const { readOnly = false, looks } = options;
  const game = Game.of(rewind, internals);
  const own = readOnly || options.moves === 'picture' ? undefined : gamePlayhead(game);
  const canRerun = (): boolean => !readOnly && internals.status().hasLoop;
  const playhead =
    own ??
    picturePlayhead(
      () => history.source,
      () => game.frameWithState,
      canRerun,
    );
  /** Marks the breakpoints that this viewer adds. */
  const viewer = {};
  // The status is polled, so a query can read a frame that the game has left again before any status tells of it.
  let toldFrame: number | undefined;
  let hasReadUntold = false;
  let untoldReads = 0;
  function frameToRead(): number {
    const { frame } = playhead.position();
    hasReadUntold ||= toldFrame !== undefined && frame !== toldFrame;
    return frame;
  }
  const reader = new Reader({
    source: () => history.source,
    frame: frameToRead,
    save(onProgress, branch) {
      const run = branch === undefined ? history : branches.get(branch).history;
      return looks ? saveWithLooks(run, looks, onProgress) : saveTask(run, onProgress);
    },
    labels: looks?.labels,
    branches,
    present: (frame) => game.present(frame),
    rerunner: () => (canRerun() ? internals : undefined),
  });

  function status(): Status {
    const place = { moves: own ? 'game' : 'picture', ...playhead.position() } as const;
    const { first, last, tickRate, bytes, bookmarks } = history;
    if (hasReadUntold && place.frame === toldFrame) untoldReads++;
    [toldFrame, hasReadUntold] = [place.frame, false];
    const revision = game.revision + untoldReads;
    const { whyProgress, saveProgress } = reader;
    return {
      ...place,
      first,
      last,
      tickRate,
      bytes,
      revision,
      whyProgress,
      saveProgress,
      bookmarks,
      withoutState: canRerun() ? undefined : countWithoutState(history.source),
      rerun: rerunAt(history.source, place.frame),
      game: game.status(readOnly),
    };
  }

  return localInspector(
    {
      handlers: {
        ...reader.handlers(),
        ...playhead.moves,
        ...consoleOf(game, readOnly),
        ...(readOnly ? {} : commandsOf(game, viewer, own ? undefined : playhead)),
        ...(own ? game.explorations.handlers : REFUSED_EXPLORATIONS),
      },
      status,
      isLive: () => !rewind.paused && history.last >= 0,
      refusal: 'This inspector is read-only, so it cannot change the game.',
      release: () => reader.release(),
      dispose(): void {
        own?.dispose();
        internals.breakpoints.remove(({ owner }) => owner === viewer);
      },
    },
    readOnly ? { ...options, around: internals.withoutRunning } : options,
  );
}
