import { formatPath, type Path } from '../../base/path.js';
import { parseCondition } from '../../recording/condition.js';
import { dump as dumpLines } from '../../recording/text/dump.js';
import { spellCondition } from '../condition.js';
import { inline, plural } from '../format.js';
import { Args, refuse, unquote } from '../line.js';
import { matching } from '../nearest.js';
import { nameIn } from '../paths.js';
import type { Session } from '../session.js';
import type { Command } from './command.js';

const BARS = '▁▂▃▄▅▆▇█';
const PLOT_WIDTH = 60;
const MAX_DUMP_LINES = 400;
const MAX_STACK_LINES = 3;

/** A path that the game lacks now may be in the history. One that is in neither is a typo. */
function checkKnown({ paths, state, rewind }: Session, path: Path): void {
  if (nameIn(path[0])?.startsWith('$') || state.resolve(path).length > 0) return;
  const { history } = rewind;
  const text = formatPath(path);
  if (history.find(`${text} is ${text}`) === undefined) paths.at(path);
}

const find: Command = {
  name: 'find',
  shape: 'CONDITION',
  help: 'Finds the first frame where a condition holds.',
  example: 'find game.player.hp <= 0',
  takes: ['value'],
  repeats: true,
  onlyReads: true,
  run(args, session) {
    const { history } = session.rewind;
    const condition = spellCondition(session.paths, args.rest('a condition'));
    session.state.checkEnabled();
    const frame = history.find(condition);
    if (frame !== undefined) return `Frame ${frame} is the first where ${condition}. Go there with: seek ${frame}`;
    for (const path of parseCondition(condition).paths) checkKnown(session, path);
    return `There is no frame where ${condition}.`;
  },
};

const why: Command = {
  name: 'why',
  shape: 'PATH[@FRAME]',
  help: 'Shows the last write that changed a value, and the line that made it.',
  example: 'why game.player.hp',
  takes: ['path'],
  run(args, { paths, rewind, state }) {
    const path = formatPath(paths.spell(args.path()));
    const frame = args.frame();
    args.end();
    const write = rewind.why(path, frame);
    if (!write) return `${path} has not changed in the history${frame === undefined ? '' : ` up to frame ${frame}`}.`;
    const [before, after] = [write.before, write.after].map((value) => inline(state.reader, state.placeFor(value)));
    const lines = write.stack?.split('\n').slice(0, MAX_STACK_LINES) ?? ['outside the update, or in a typed array'];
    const title = `In frame ${write.frame}, ${write.path} went from ${before} to ${after}`;
    return [title, ...lines.map((line) => `  ${line.trim()}`)].join('\n');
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
    const { breakpoints, rewind, paths, state } = session;
    const count = breakpoints.size;
    if (args.isOver) return [...breakpoints.keys()].join('\n') || 'There are no breakpoints.';
    if (args.match(/off$/iy)) {
      session.clearBreakpoints();
      return `Removed ${plural(count, 'breakpoint')}.`;
    }
    const condition = spellCondition(paths, args.rest());
    state.checkEnabled();
    const { paths: read } = parseCondition(condition);
    // Only the root must be there: the condition may wait for something that has not spawned yet.
    const unmet = read.filter((path) => !nameIn(path[0])?.startsWith('$') && state.resolve(path).length === 0);
    for (const path of unmet) paths.at(path.slice(0, 1));
    if (!breakpoints.has(condition)) breakpoints.set(condition, rewind.breakWhen(condition));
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
  run(args, session) {
    const { history } = session.rewind;
    const { name, values } = seriesOf(session, args.rest('a path'));
    const numbers = values.map((value) =>
      ['number', 'bigint', 'boolean'].includes(typeof value) ? Number(value) : NaN,
    );
    const finite = numbers.filter(Number.isFinite);
    if (finite.length === 0) refuse(`${name} is not a number in any frame. Name a number or a boolean.`);
    const [low, high] = [finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))];
    const range = `${name}, frames ${history.first} to ${history.last}: from ${low} to ${high}`;
    return `${range}\n${sparkline(numbers, low, high)}`;
  },
};

function seriesOf(session: Session, typed: string): { name: string; values: unknown[] } {
  const { history } = session.rewind;
  const { paths, state } = session;
  state.checkEnabled();
  const args = new Args(typed, `For example: ${plot.example}`);
  const path = /^[\p{ID_Start}_$#[]/u.test(typed) ? paths.spell(args.path()) : undefined;
  const isLive = path !== undefined && args.isOver && state.knows(path);
  const plotted = isLive ? undefined : matching(unquote(typed), history.plotNames());
  if (plotted !== undefined) return { name: plotted, values: history.plot(plotted) };
  if (!path || !args.isOver) refuse(`There is no plot named ${typed}. There are: ${history.plotNames().join(', ')}.`);
  if (!isLive && !typed.startsWith('$')) paths.at(path);
  checkKnown(session, path);
  return { name: formatPath(path), values: history.series(formatPath(path)) };
}

/** Each bar shows the value furthest from the middle of its frames, so that a one-frame spike stays visible. */
function sparkline(numbers: readonly number[], low: number, high: number): string {
  const size = Math.ceil(numbers.length / PLOT_WIDTH);
  return Array.from({ length: Math.ceil(numbers.length / size) }, (_, bar) => {
    const bucket = numbers.slice(bar * size, (bar + 1) * size).filter(Number.isFinite);
    if (bucket.length === 0) return ' ';
    const mean = bucket.reduce((sum, value) => sum + value / bucket.length, 0);
    const value = bucket.reduce((a, b) => (Math.abs(b - mean) > Math.abs(a - mean) ? b : a));
    return BARS[Math.round(((value - low) / (high - low) || 0) * (BARS.length - 1))];
  }).join('');
}

const dump: Command = {
  name: 'dump',
  shape: '[PATH...] [FROM [TO]]',
  help: 'Writes frames as text: the first in full, and then what changed. Default: the frame shown.',
  example: 'dump game.player 100 120',
  takes: ['path'],
  repeats: true,
  onlyReads: true,
  run(args, { paths, rewind, state }) {
    const wanted: string[] = [];
    while (!args.isOver && args.match(/(?=[-\d])/y) === undefined) wanted.push(formatPath(paths.spell(args.path())));
    const from = args.isOver ? Math.min(rewind.frame, rewind.history.last) : args.number('a frame number');
    const to = args.isOver ? from : args.number('a frame number');
    args.end();
    state.checkEnabled();
    const lines: string[] = [];
    for (const line of dumpLines(rewind.history, { paths: wanted, from, to, changes: true })) {
      if (lines.push(line) < MAX_DUMP_LINES) continue;
      lines.push('… (cut short: name a path or fewer frames, or use the tickback dump command on a saved file)');
      break;
    }
    return lines.join('\n');
  },
};

export const HISTORY_COMMANDS = [find, why, breakWhen, plot, dump];
