import { messageOf } from '../../base/errors.js';
import { appendSegment, formatPath, parsePath } from '../../base/path.js';
import { runSync, type Task } from '../../base/task.js';
import { LiveState } from '../../edit/live-state.js';
import { type FrameView, MovingView } from '../../recording/frame-view.js';
import { missingPath, pathOf } from '../../recording/query/value-ref.js';
import type { Trigger } from '../../rewind/internals.js';
import type { ArgsOf, Handlers } from '../inspector.js';
import { MAX_BRANCH_NAME } from '../methods.js';
import type { Playhead } from '../playhead.js';
import { describeCopy } from '../queries/describe.js';
import { refuseMisspelt, spellCondition } from '../queries/spelling.js';
import { columnsOfStore } from '../queries/table-shape.js';
import { watchChange, watchCondition, type Watcher } from '../queries/watchers.js';
import type { Replayed } from '../types.js';
import type { Game } from './game.js';
import { tryFix } from './try-fix.js';

/** `owner` marks the breakpoints that this viewer adds. `picture` is its playhead, if that is not the game's own. */
export function commandsOf(game: Game, owner: object, picture?: Playhead): Handlers {
  const { rewind, internals } = game;
  const { branches } = internals;
  const state = new LiveState(rewind);

  /** A viewer with a picture of its own leaves the game where it was. */
  const moving = <T>(task: Task<T>): Task<T> => (picture ? game.borrow(task) : task);

  function* shown(): Task<FrameView | undefined> {
    return (yield* game.present(rewind.frame)) ?? internals.shownView();
  }

  /** The paths of the columns, if `path` is a store of them. */
  function columnsAt(path: string): string[] | undefined {
    if (state.resolve(parsePath(path))[0]?.kind !== 'object') return undefined;
    // In one piece, so that edits are made in the order asked. The table has nearly always read this frame already.
    const view = runSync(shown());
    const [ref] = view?.resolve(parsePath(path)) ?? [];
    const columns = ref && columnsOfStore(view!.reader, ref);
    return columns && [...columns.values()].map((column) => pathOf(view!.reader, column));
  }

  function* addBreakpoint(args: ArgsOf<'addBreakpoint'>): Task<string | null> {
    const view = yield* shown();
    const isChange = 'path' in args;
    const watcher = isChange
      ? watchChange(args.path)
      : watchCondition(view ? spellCondition(view, args.condition) : args.condition);
    // A path may lead to something that has not spawned yet.
    const unmet = watcher.paths.filter((path) => view?.resolve(path).length === 0);
    for (const path of unmet) {
      refuseMisspelt(view!, path);
      if (view!.resolve([path[0]]).length === 0) throw missingPath(view!.reader, path, view!.frame);
    }
    const description = isChange
      ? { text: `${args.label ?? args.path} changes`, path: args.path }
      : { text: args.condition };
    internals.breakpoints.add(triggerOf(watcher), { ...description, owner });
    return unmet.length > 0 ? `There is no ${formatPath(unmet[0])} now. The breakpoint waits for it.` : null;
  }

  return {
    pauseGame: () => rewind.pause(),
    restoreGame({ frame }): void {
      game.checkNotBorrowed();
      rewind.seek(frame);
    },
    *resumeGame(): Task<void> {
      game.checkNotBorrowed();
      const isAtGame = picture?.position().frame === rewind.frame;
      yield* internals.resume();
      if (isAtGame) picture.moves.live({});
      game.dropMarksAfter(rewind.frame);
    },
    undoResume: () => game.switchTo(),
    switchBranch: ({ branch }) => game.switchTo(branches.get(branch)),
    setBranch({ branch, name, isKept }): void {
      const side = branches.get(branch);
      if (isKept !== undefined) branches.keep(side, isKept);
      if (name !== undefined) side.name = name.trim().slice(0, MAX_BRANCH_NAME) || undefined;
    },
    removeBranch: ({ branch }) => branches.remove(branches.get(branch)),
    setBookmark: ({ frame, note }) => internals.setBookmark(frame, note),
    load: ({ bytes }) => game.load(bytes),
    set: ({ path, text }) => state.describing(`${state.nameOf(path)} = ${text}`, () => state.set(path, text)),
    insertRow: ({ path, key, text, like }) => {
      const columns = columnsAt(path);
      state.describing(`A row is added to ${state.nameOf(path)}`, () => {
        if (!columns) state.insert(path, text, key, like);
        else
          for (const column of columns)
            state.insert(column, '', undefined, like && appendSegment(column, { type: 'name', name: like }));
      });
    },
    remove: ({ path, index }) => {
      const cellOf = (column: string): string => appendSegment(column, { type: 'name', name: String(index) });
      const paths = index === undefined ? [path] : (columnsAt(path) ?? [path]).map(cellOf);
      const name = index === undefined ? state.nameOf(path) : `Row ${index} of ${state.nameOf(path)}`;
      state.describing(`${name} is deleted`, () => state.remove(...paths));
    },
    addBreakpoint,
    removeBreakpoint: ({ id }) => internals.breakpoints.remove((each) => each.id === id),
    replay: (args) => moving(replay(game, args)),
    tryFix: (args) => moving(tryFix(game, args)),
  };
}

function triggerOf(watcher: Watcher): Trigger {
  let lastView: FrameView | undefined;
  return {
    fires(view): boolean {
      const { source, frame } = view;
      // Each branch has a view of its own, so another view means that the game has gone on from the past.
      if (view !== lastView)
        watcher.start(source.ring.hasState(frame - 1) ? new MovingView(source).at(frame - 1) : undefined);
      lastView = view;
      return runSync(watcher.sees(view));
    },
  };
}

function* replay(game: Game, { from = game.rewind.history.first, to }: ArgsOf<'replay'>): Task<Replayed> {
  const result = yield* game.replay({ from, to });
  const { ok, frames, divergence, hint, unchecked } = result;
  if (ok) return { ok, frames, unchecked };
  const error = 'error' in result ? messageOf(result.error) : undefined;
  if (!divergence) return { ok, frames, hint, error, unchecked };
  const { frame, path, recorded, actual } = divergence;
  game.mark({ frame, kind: 'divergence', text: path });
  const difference = { frame, path, before: describeCopy(recorded), after: describeCopy(actual) };
  return { ok, frames, hint, error, unchecked, divergence: difference };
}
