import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { TickbackError } from '../../base/errors.js';
import { MovingView } from '../../recording/frame-view.js';
import type { Pair } from '../../recording/query/diff.js';
import { pathOf, type ValueRef } from '../../recording/query/value-ref.js';
import type { History } from '../../recording/recording.js';
import { changeLine, changesUnder } from '../../recording/text/changes.js';
import { indented } from '../../recording/text/dump.js';
import { framesOf, WantedPaths } from '../../recording/text/frames.js';
import { jsonOf } from '../../recording/text/json.js';
import { printable } from '../../recording/text/printable.js';
import { collect, noteMissingState, openRecording, type RangeFlags, readingCommand, withRange } from './arguments.js';
import { Exit, print, progress } from './terminal.js';

interface Flags extends RangeFlags {
  path?: string[];
  json?: boolean;
}

interface Outcome {
  readonly before: MovingView;
  readonly after: MovingView;
  readonly changes: readonly Pair[];
  readonly heading: string;
}

const FORMS = `
Two frames of one file:   tickback diff run.tickback 100 160
Where two files part:     tickback diff good.tickback bad.tickback`;

export function addDiff(program: Command): void {
  withRange(readingCommand(program, 'diff', 'compare the state in two frames, or find where two files first differ'))
    .argument('<file>', 'a .tickback file')
    .argument('[others...]', 'two frames, or another file')
    .option('--path <path>', 'compare only this part of the state; can be repeated', collect)
    .option('--json', 'print JSON')
    .addHelpText('after', FORMS)
    .action((file: string, others: string[], flags: Flags) => {
      const areNumbers = others.every((text) => /^\d+$/.test(text));
      const areFrames = others.length === 2 && areNumbers;
      const isLoneFrame = others.length === 1 && areNumbers && !existsSync(others[0]);
      if (isLoneFrame || (others.length > 1 && !areFrames))
        throw new TickbackError('BAD_ARGUMENT', `Pass two frames or one more file.${FORMS}`);
      const { history } = openRecording(file, flags);
      const wanted = new WantedPaths(flags.path ?? []);
      const [from = flags.from ?? history.first, to = flags.to ?? history.last] = areFrames ? others.map(Number) : [];
      const outcome =
        others.length === 1
          ? compareFiles(history, openRecording(others[0], flags).history, wanted, flags)
          : compareFrames(history, from, to, wanted);
      wanted.unseen.check();
      if (outcome.changes.length > 0) process.exitCode = Exit.No;
      return print(flags.json ? [jsonLine(outcome)] : textLines(outcome));
    });
}

function compare(before: MovingView, after: MovingView, wanted: WantedPaths): Pair[] {
  wanted.unseen.see(before);
  wanted.unseen.see(after);
  return changesUnder(before, after, wanted.paths);
}

function compareFrames({ source }: History, from: number, to: number, wanted: WantedPaths): Outcome {
  const [before, after] = [from, to].map((frame) => new MovingView(source).at(frame));
  const changes = compare(before, after, wanted);
  return {
    before,
    after,
    changes,
    heading: changes.length > 0 ? `From frame ${from} to frame ${to}:` : `Frames ${from} and ${to} are alike.`,
  };
}

function compareFiles(one: History, other: History, wanted: WantedPaths, flags: Flags): Outcome {
  const { from = Math.max(one.first, other.first), to = Math.min(one.last, other.last) } = flags;
  const [before, after] = [one, other].map(({ source }) => new MovingView(source));
  const report = progress('Comparing');
  const ranges = `The files hold frames ${one.first} to ${one.last} and ${other.first} to ${other.last}`;
  function caveatUpTo(frame: number): string {
    const sparse = [one, other].find(({ source }) => source.ring.withoutState(from, frame).length > 0);
    if (sparse) noteMissingState(sparse, { from, to: frame }, 'so nothing there was compared');
    return sparse ? ', of those that have state in both' : '';
  }
  const isShared = from <= to && [one, other].every(({ first, last }) => first <= from && to <= last);
  for (const frame of isShared ? framesOf(one, { from, to }) : []) {
    report((frame - from) / (to - from + 1));
    if (![one, other].every(({ source }) => source.ring.hasState(frame))) continue;
    const changes = compare(before.at(frame), after.at(frame), wanted);
    if (changes.length === 0) continue;
    return { before, after, changes, heading: `The files first differ in frame ${frame}${caveatUpTo(frame)}:` };
  }
  if (after.frame < 0) throw new TickbackError('BAD_RANGE', `${ranges}. Compare frames that both have.`);
  const note = one.first === other.first && one.last === other.last ? '' : ` ${ranges}.`;
  return {
    before,
    after,
    changes: [],
    heading: `The files are alike from frame ${from} to ${to}${caveatUpTo(to)}.${note}`,
  };
}

function* textLines({ before, after, changes, heading }: Outcome): Generator<string> {
  yield heading;
  for (const pair of changes) yield indented(changeLine(before, after, pair));
}

/** Put together as text, because `JSON.stringify` would turn -0 into 0. */
function jsonLine({ before, after, changes }: Outcome): string {
  const side = (name: string, { reader }: MovingView, ref: ValueRef | undefined): string =>
    ref ? `,"${name}":${jsonOf(reader, ref)}` : '';
  const entries = changes.map(([old, now]) => {
    const path = now ? pathOf(after.reader, now) : pathOf(before.reader, old!);
    return `{"path":${JSON.stringify(path)}${side('before', before, old)}${side('after', after, now)}}`;
  });
  return printable(`{"frames":[${before.frame},${after.frame}],"changes":[${entries.join(',')}]}`);
}
