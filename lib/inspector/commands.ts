import { messageOf, TickbackError } from '../base/errors.js';
import { appendStep, parsePath } from '../base/path.js';
import { LiveState } from '../live-state.js';
import { parseCondition } from '../recording/condition.js';
import type { FrameView } from '../recording/frame-view.js';
import { missingPath, pathOf } from '../recording/place.js';
import { describeCopy } from './describe.js';
import type { Game } from './game.js';
import type { ArgsOf } from './inspector.js';
import { fromBase64 } from './pieces.js';
import type { Handlers } from './queries.js';
import type { Job } from './slices.js';
import { columnsOfStore } from './table-shape.js';
import type { Replayed, Span } from './types.js';
import { watchChange, watchCondition } from './watchers.js';

/** `breakpoints` collects the ids of those that this viewer adds. */
export function commandsOf(game: Game, breakpoints: Set<number>): Handlers {
  const { rewind, parts } = game;
  const state = new LiveState(rewind);
  const shown = (): FrameView | undefined => game.present(rewind.frame) ?? parts.timeline.view;

  /** The paths of the columns, if `path` is a store of them. */
  function columnsAt(path: string): string[] | undefined {
    const view = shown();
    const [place] = view?.resolve(parsePath(path)) ?? [];
    const columns = place && columnsOfStore(view!.reader, place);
    return columns && [...columns.values()].map((column) => pathOf(view!.reader, column));
  }

  function editing<Args>(edit: (args: Args) => void): (args: Args) => void {
    return (args) => {
      // Playback's next frame would drop the edit.
      if (rewind.paused) rewind.pause();
      edit(args);
      game.noteEdit();
    };
  }

  function addBreakpoint(args: ArgsOf<'addBreakpoint'>): void {
    const view = shown();
    const isChange = 'path' in args;
    for (const path of isChange ? [parsePath(args.path)] : parseCondition(args.condition).paths)
      if (view?.resolve([path[0]]).length === 0) throw missingPath(view.reader, path, view.frame);
    const watcher = isChange ? watchChange(args.path) : watchCondition(args.condition);
    const description = isChange
      ? { text: `${args.label ?? args.path} changes`, path: args.path }
      : { text: args.condition };
    breakpoints.add(game.breakpoints.add(description, watcher));
  }

  return {
    pauseGame: () => rewind.pause(),
    restoreGame: ({ frame }) => rewind.seek(frame),
    resumeGame(): void {
      game.dropMarksAfter(rewind.frame);
      rewind.resume();
    },
    undoResume(): void {
      if (!rewind.discarded)
        throw new TickbackError('NOTHING_DISCARDED', 'There is no discarded history to bring back.');
      rewind.load(rewind.discarded);
    },
    load({ base64 }): void {
      rewind.load(fromBase64(base64));
      game.dropMarksAfter(-1);
    },
    set: editing(({ path, text }) => state.set(path, text)),
    insertRow: editing(({ path, key, text }) => {
      const columns = columnsAt(path);
      if (columns) for (const column of columns) state.insert(column);
      else state.insert(path, text, key);
    }),
    remove: editing(({ path, index }) => {
      const cellOf = (column: string): string => appendStep(column, { type: 'name', name: String(index) });
      state.remove(...(index === undefined ? [path] : (columnsAt(path) ?? [path]).map(cellOf)));
    }),
    addBreakpoint,
    removeBreakpoint: ({ id }) => game.breakpoints.remove((each) => each.id === id),
    replay: (span) => replay(game, span),
  };
}

function* replay(game: Game, span: Span): Job<Replayed> {
  const result = yield* game.replay(span);
  const { ok, frames, divergence, hint } = result;
  if (ok) return { ok, frames };
  const error = 'error' in result ? messageOf(result.error) : undefined;
  if (!divergence) return { ok, frames, hint, error };
  const { frame, path, recorded, actual } = divergence;
  game.mark({ frame, kind: 'divergence', text: path });
  const difference = { frame, path, before: describeCopy(recorded), after: describeCopy(actual) };
  return { ok, frames, hint, error, divergence: difference };
}
