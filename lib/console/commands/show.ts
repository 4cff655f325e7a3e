import { evaluate } from '../../base/evaluate.js';
import { parseExpression } from '../../base/expression.js';
import { formatPath, hasWildcard, type Path } from '../../base/path.js';
import type { Task } from '../../base/task.js';
import type { LiveRef } from '../../edit/live-reader.js';
import { keeping, MovingView } from '../../recording/frame-view.js';
import { reach } from '../../recording/move-to.js';
import { readsState } from '../../recording/query/value-ref.js';
import { type History, historyOf } from '../../recording/recording.js';
import { detachTask } from '../../store/detach.js';
import type { Node } from '../../store/node-reader.js';
import { display, inline, plural, rows } from '../format.js';
import { Args, refuse } from '../line.js';
import { suggestion } from '../nearest.js';
import { isNote, literalIn } from '../paths.js';
import type { Command, Session } from '../session.js';

const MAX_WATCHES = 50;

const print: Command = {
  name: 'print',
  shape: 'PATH[@FRAME]',
  help: 'Shows a value, now or at a frame. A bare path does the same.',
  example: 'print game.player.hp@120',
  takes: ['value'],
  repeats: true,
  onlyReads: true,
  run(args, session) {
    const { paths, state } = session;
    const text = args.rest('a path');
    const [, source, at] = /^(.*?) ?(@[^@"'\]]*)?$/s.exec(text)!;
    const expression = parseExpression(source, 'expression');
    const tail = new Args(at ?? '', `For example: ${print.example}`);
    const frame = tail.frame();
    tail.end();
    if (expression.type === 'path' && !literalIn(expression.path)) {
      const path = paths.normalize(expression.path);
      const isPast = frame !== undefined || (isNote(path) && !state.knows(path));
      return isPast ? showPast(session, path, frame) : showLive(session, path);
    }
    if (frame !== undefined) refuse(`Only a path can have a frame. For example: ${print.example}`);
    const show = (value: unknown): string => display(state.reader, state.refFor(value));
    const values = evaluate(expression, paths.read);
    return rows(values, show);
  },
};

function* showPast({ state, rewind }: Session, path: Path, frame: number | undefined): Task<string> {
  state.checkEnabled();
  const copy = yield* copyAt(historyOf(rewind.history), path, frame ?? Math.min(rewind.frame, rewind.history.last));
  yield;
  return display(state.reader, state.refFor(copy));
}

function showLive({ paths, state }: Session, path: Path): string {
  const refs = paths.at(path);
  if (!hasWildcard(path)) return display(state.reader, refs[0]);
  const show = (ref: LiveRef): string => `${state.reader.pathOf(ref)} = ${inline(state.reader, ref)}`;
  return rows(refs, show) || `${formatPath(path)} has no members.`;
}

function* copyAt(history: History, path: Path, frame: number): Task<unknown> {
  if (readsState(path)) yield* reach(history.source, frame);
  const view = new MovingView(keeping(history.source)).at(frame);
  const refs = view.resolve(path);
  // The history knows how to word what is missing.
  if (refs.length === 0) return history.get(formatPath(path), frame);
  const options = { live: view.reference, copies: new Map<Node, unknown>() };
  const copies: unknown[] = [];
  for (const { value } of refs) {
    yield;
    copies.push(yield* detachTask(view.reader, value, options));
  }
  return hasWildcard(path) ? copies : copies[0];
}

function watchCommand(name: string, help: string, example: string, isFlat: boolean): Command {
  return {
    name,
    shape: 'PATH...',
    help,
    example,
    takes: ['path'],
    repeats: true,
    onlyReads: true,
    run(args, { paths, watches }): string {
      const spelt = args.paths().map((path) => paths.normalize(path));
      for (const path of spelt) paths.at(path, 1);
      if (watches.all.size + spelt.length > MAX_WATCHES)
        refuse(`At most ${MAX_WATCHES} paths can be watched. Unwatch some.`);
      const shown = spelt.flatMap((path) => watches.add(path, isFlat));
      return rows(shown, ({ path, text }) => `${path} = ${text}`);
    },
  };
}

const unwatch: Command = {
  name: 'unwatch',
  shape: '[PATH... | all]',
  help: 'Takes watches off the screen.',
  example: 'unwatch game.player.hp',
  takes: ['watch'],
  repeats: true,
  onlyReads: true,
  run(args, session) {
    const { all } = session.watches;
    const chosen = chooseAmong(args, session, [...all.keys()], 'watched');
    for (const path of chosen) all.delete(path);
    return `Stopped watching ${plural(chosen.length, 'path')}.`;
  },
};

/** The paths among `held` that the line names. `all`, or no path, names every one. */
export function chooseAmong(args: Args, { paths }: Session, held: readonly string[], state: string): string[] {
  if (args.isOver || args.match(/all$/iy)) return [...held];
  const chosen = args.paths().map((typed) => {
    const path = formatPath(paths.normalize(typed));
    const found = held.find((each) => plainly(each) === plainly(path));
    return found ?? refuse(`${path} is not ${state}. ${suggestion(path, held, 'Type env to see what is.')}`);
  });
  return [...new Set(chosen)];
}

/** `npcs[0]` and `npcs.0` are one path. */
export function plainly(path: string): string {
  return path.replace(/\[(-?\d+)\]/g, '.$1');
}

export const SHOW_COMMANDS = [
  print,
  watchCommand('watch', 'Shows a value on screen as it changes.', 'watch game.player.hp', false),
  watchCommand('flatwatch', 'Shows each field of an object on screen.', 'flatwatch game.player', true),
  unwatch,
];
