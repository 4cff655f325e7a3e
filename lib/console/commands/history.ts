import { formatPath, hasWildcard } from '../../base/path.js';
import type { FrameView, Source } from '../../recording/frame-view.js';
import { reach } from '../../recording/move-to.js';
import { parseCondition } from '../../recording/query/condition.js';
import { BUILT_IN_PLOTS, plotIn, plotNamesIn } from '../../recording/query/read-notes.js';
import { searchFrames, whereHolds } from '../../recording/query/search.js';
import { UnseenPaths } from '../../recording/query/unseen-paths.js';
import { readsState } from '../../recording/query/value-ref.js';
import { historyOf } from '../../recording/recording.js';
import { dumpTask } from '../../recording/text/dump.js';
import type { Write } from '../../rewind/types.js';
import { normalizeCondition } from '../condition.js';
import { inline, plural, rounded } from '../format.js';
import { Args, refuse, straighten, unquote } from '../line.js';
import { matching, suggestion } from '../nearest.js';
import { isNote } from '../paths.js';
import type { Command, Session } from '../session.js';
import { sparkline } from '../sparkline.js';

const MAX_DUMP_LINES = 400;
const MAX_STACK_LINES = 3;

function sourceOf({ rewind, state }: Session): Source {
  state.checkEnabled();
  return historyOf(rewind.history).source;
}

const find: Command = {
  name: 'find',
  shape: 'CONDITION',
  help: 'Finds the first frame where a condition holds.',
  example: 'find game.player.hp <= 0',
  takes: ['value'],
  repeats: true,
  onlyReads: true,
  *run(args, session) {
    const text = normalizeCondition(session.paths, args.rest('a condition'));
    const condition = parseCondition(text);
    const unseen = new UnseenPaths(condition.paths.filter((path) => !isNote(path)));
    const frame = yield* searchFrames(sourceOf(session), whereHolds(condition), { onFrame: unseen.see });
    if (frame !== undefined) return `Frame ${frame} is the first where ${text}. Go there with: seek ${frame}`;
    // A path that no frame has, and the game lacks now, is a typo.
    for (const path of unseen.paths) session.paths.at(path);
    return `There is no frame where ${text}.`;
  },
};

const why: Command = {
  name: 'why',
  shape: 'PATH[@FRAME]',
  help: 'Shows the last write that changed a value, and the line that made it.',
  example: 'why game.player.hp',
  takes: ['path'],
  *run(args, { paths, internals, state }) {
    const path = formatPath(paths.normalize(args.path()));
    const frame = args.frame();
    args.end();
    state.checkEnabled();
    const write = yield* internals!.why(path, frame);
    if (!write) return `${path} has not changed in the history${frame === undefined ? '' : ` up to frame ${frame}`}.`;
    const linesOf = (opening: string, each: Write): string[] => {
      const [before, after] = [each.before, each.after].map((value) => inline(state.reader, state.refFor(value)));
      const lines = each.stack?.split('\n').slice(0, MAX_STACK_LINES) ?? [each.reason!];
      const title = `${opening} frame ${each.frame}, ${each.path} went from ${before} to ${after}`;
      return [title, ...lines.map((line) => `  ${line.trim()}`)];
    };
    const first = write.firstNaN ? linesOf('The first NaN came earlier: in', write.firstNaN) : [];
    return [...linesOf('In', write), ...first].join('\n');
  },
};

const breakWhen: Command = {
  name: 'break',
  shape: '[CONDITION | off]',
  help: 'Pauses the game when a condition becomes true. Alone, it lists the conditions; off removes them.',
  example: 'break game.player.hp <= 0',
  takes: ['value'],
  repeats: true,
  run(args, session) {
    const { internals, paths, state } = session;
    const breakpoints = session.breakpoints();
    if (args.isOver) return breakpoints.join('\n') || 'There are no breakpoints.';
    if (args.match(/off$/iy)) {
      internals?.breakpoints.remove(() => true);
      return `Removed ${plural(breakpoints.length, 'breakpoint')}.`;
    }
    const condition = normalizeCondition(paths, args.rest());
    state.checkEnabled();
    const { paths: read } = parseCondition(condition);
    // Only the root must be there: the condition may wait for something that has not spawned yet.
    const unmet = read.filter((path) => !isNote(path) && state.resolve(path, 1).length === 0);
    for (const path of unmet) paths.at(path.slice(0, 1));
    session.addBreakpoint(condition);
    const warnings = unmet.map((path) => `\nWarning: there is no ${formatPath(path)} now.`);
    return `The game will pause when ${condition}.${warnings.join('')}`;
  },
};

const plot: Command = {
  name: 'plot',
  shape: 'PATH | NAME',
  help: "Draws a number, or one of the game's plots, over the whole history.",
  example: 'plot game.player.hp',
  takes: ['path'],
  onlyReads: true,
  *run(args, session) {
    const { paths, state } = session;
    const typed = args.rest('a path');
    const words = new Args(typed, `For example: ${plot.example}`);
    const spelt = /^[\p{ID_Start}_$#[]/u.test(typed) ? paths.normalize(words.path()) : undefined;
    const path = spelt && words.isOver && (state.knows(spelt) || isNote(spelt)) ? spelt : undefined;
    if (path && hasWildcard(path)) refuse(`${formatPath(path)} stands for many values. Name one, without the *.`);
    const numbers: number[] = [];
    const names = new Set(BUILT_IN_PLOTS);
    let name = path && formatPath(path);
    let last = -1;
    function read(view: FrameView): boolean {
      if (name === undefined)
        name = matching(
          unquote(straighten(args.asTyped(typed))),
          plotNamesIn(view).reduce((all, each) => all.add(each), names),
        );
      const value = path ? view.resolve(path)[0]?.value : name && plotIn(view, name);
      numbers.push(['number', 'bigint', 'boolean'].includes(typeof value) ? Number(value) : NaN);
      last = view.frame;
      return false;
    }
    yield* searchFrames(sourceOf(session), { sees: read, readsState: path !== undefined && readsState(path) });
    const finite = numbers.filter(Number.isFinite);
    if (name === undefined)
      refuse(
        `There is no root or plot named ${typed}. ${suggestion(typed, [...names], `The plots are: ${[...names].join(', ')}.`)}`,
      );
    if (finite.length === 0 && path && !isNote(path)) paths.at(path);
    if (finite.length === 0) refuse(`${name} is not a number in any frame. Name a number or a boolean.`);
    const [low, high] = [finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))];
    const title = `${name}, frames ${last - numbers.length + 1} to ${last}: from ${rounded(low)} to ${rounded(high)}`;
    return { text: `${title}\n${sparkline(numbers, low, high)}`, graph: path ? { path: name } : { plot: name } };
  },
};

const dump: Command = {
  name: 'dump',
  shape: '[PATH...] [FROM [TO]]',
  help: 'Writes frames as text: the first in full, and then what changed. Default: the frame shown.',
  example: 'dump game.player 100 120',
  takes: ['path'],
  repeats: true,
  onlyReads: true,
  *run(args, { paths, rewind, state }) {
    const wanted: string[] = [];
    while (!args.isOver && args.match(/(?=[-\d])/y) === undefined)
      wanted.push(formatPath(paths.normalize(args.path())));
    const from = args.isOver ? Math.min(rewind.frame, rewind.history.last) : args.number('a frame number');
    const to = args.isOver ? from : args.number('a frame number');
    args.end();
    state.checkEnabled();
    const { source } = historyOf(rewind.history);
    for (let frame = from; frame <= Math.min(to, from + MAX_DUMP_LINES); frame++) yield* reach(source, frame);
    const lines: string[] = [];
    for (const line of dumpTask(rewind.history, { paths: wanted, from, to, changes: true })) {
      if (typeof line !== 'string') yield line;
      if (typeof line !== 'string' || lines.push(line) < MAX_DUMP_LINES) continue;
      lines.push('… (cut short: name a path or fewer frames, or use the tickback dump command on a saved file)');
      break;
    }
    return lines.join('\n');
  },
};

export const HISTORY_COMMANDS = [find, why, breakWhen, plot, dump];
