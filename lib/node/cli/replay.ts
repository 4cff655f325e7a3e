import { inspect } from 'node:util';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { errorNote, messageOf, TickbackError } from '../../base/errors.js';
import { HANG, HANG_FAILURE } from '../../explore/failure.js';
import { printable } from '../../recording/text/printable.js';
import type { Rewind } from '../../rewind/api.js';
import { internalsOf } from '../../rewind/internals.js';
import type { BlindSpot } from '../../rewind/types.js';
import { Watchdog } from '../explore/watchdog.js';
import { type Game, importGame, startGame } from '../game-module.js';
import { openRecording, type RangeFlags, readingCommand, withRange } from './arguments.js';
import { type PageFlags, replayPages } from './replay-pages.js';
import { complain, Exit, print, printJson, progress } from './terminal.js';

interface Flags extends RangeFlags {
  game: string;
  compare: boolean;
  json?: boolean;
}

/** How one file fared. `problem` is set if it could not be replayed at all. */
interface Verdict {
  file: string;
  ok: boolean;
  /** Present only under `--no-compare`. */
  compared?: false;
  /** What it could not compare. Absent where there is nothing. */
  unchecked?: BlindSpot[];
  frames?: number;
  frame?: number;
  path?: string;
  recorded?: string;
  actual?: string;
  hint?: string;
  error?: { name: string; message: string; stack?: string };
  problem?: string;
}

export function addReplay(program: Command): void {
  withRange(readingCommand(program, 'replay', 'run recordings against the game, and fail on a divergence or a throw'))
    .argument('<files...>', '.tickback files')
    .option('--game <module>', 'a module whose default export sets up a new game and returns its rewind')
    .addOption(
      new Option('--page <folder or URL>', "run a page's recording in a headless browser").conflicts([
        'game',
        'from',
        'to',
        'maxBytes',
      ]),
    )
    .addOption(
      new Option('--screenshot <png>', 'with --page, save the page as the run left it')
        .argParser(pngPath)
        .conflicts('game'),
    )
    .addOption(
      new Option('--timeout <seconds>', 'with --page, how long the page may hang (default: 30)')
        .argParser(seconds)
        .conflicts('game'),
    )
    .option('--no-compare', 'fail only on a throw, for a game that has changed since the recording')
    .option('--json', 'print a line of JSON for each file')
    .action(async (files: string[], flags: Flags & Partial<PageFlags>) => {
      if (flags.page !== undefined) return replayPages(files, { ...flags, page: flags.page });
      if (flags.game === undefined)
        throw new TickbackError(
          'BAD_ARGUMENT',
          "Name the game: pass --game <module>, or for a page's recording, --page <folder or URL>.",
        );
      // What the game prints must not end up in the JSON.
      if (flags.json) console.log = console.info = console.debug = console.error;
      try {
        const game = await importGame(flags.game);
        for (const file of files) {
          const verdict = await replayFile(file, game, flags);
          if (!verdict.ok)
            process.exitCode = Math.max(Number(process.exitCode ?? 0), verdict.problem ? Exit.Error : Exit.No);
          await (flags.json ? printJson(verdict) : print(linesOf(verdict).map(printable)));
        }
      } catch (error) {
        complain(messageOf(error));
        process.exitCode = Exit.Error;
      }
      // The game's timers and sockets would keep the process alive.
      process.stderr.write('', () => process.exit());
    });
}

function pngPath(path: string): string {
  if (!/\.png$/i.test(path)) throw new InvalidArgumentError('Pass a path that ends in .png.');
  return path;
}

function seconds(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('Pass a number of seconds above 0.');
  return Number(text);
}

async function replayFile(file: string, game: Game, flags: Flags): Promise<Verdict> {
  const rewind = await startGame(game);
  try {
    const { history, bytes } = openRecording(file, flags);
    // Any copy of tickback can load bytes, but only an opened recording can be larger than the default limit.
    rewind.load(flags.maxBytes ? history : bytes);
    const { from = history.first, to = history.last, compare } = flags;
    reportTicks(rewind, progress(`Replaying ${file}`), to - from);
    // A hang that `explore` has found would hang here too.
    const result =
      history.crash?.name === HANG
        ? new Watchdog().run(internalsOf(rewind, 'replay')!.replay({ from, to, compare }, () => undefined))
        : rewind.replay({ from, to, compare });
    if (!result) return { file, ok: false, frame: rewind.frame + 1, hint: `${HANG_FAILURE.message}.` };
    const { ok, frames, divergence, hint } = result;
    const show = (value: unknown): string => inspect(value, { breakLength: Infinity, customInspect: false });
    const where = divergence && {
      path: divergence.path,
      recorded: show(divergence.recorded),
      actual: show(divergence.actual),
    };
    const error = 'error' in result ? errorNote(result.error) : undefined;
    const { unchecked } = result;
    return {
      file,
      ok,
      frames,
      frame: ok ? undefined : (divergence?.frame ?? from + frames),
      ...where,
      hint,
      error,
      unchecked,
      ...(!compare && { compared: false }),
    };
  } catch (error) {
    return { file, ok: false, problem: messageOf(error).replace(`${file}: `, '') };
  } finally {
    rewind.dispose();
  }
}

/** A replay is one call, so only a hook on the update can tell how far it has come. */
function reportTicks(rewind: Rewind, report: (part: number) => void, total: number): void {
  let ticks = 0;
  rewind.beforeUpdate(() => report(ticks++ / total));
}

function linesOf(verdict: Verdict): string[] {
  const { file, ok, frames, frame, path, recorded, actual, hint, error, problem, unchecked = [] } = verdict;
  const gaps = unchecked.map(({ message }) => `      Not checked: ${message}`);
  const caveat = verdict.compared === false ? ', not compared' : gaps.length > 0 ? ', not fully checked' : '';
  if (ok) return [`ok    ${file}: ${frames} frames${caveat}`, ...gaps];
  const thrown = error && `The update threw ${error.name}: ${error.message}`;
  const calls = error?.stack?.split('\n').filter((line) => /^\s+at /.test(line)) ?? [];
  const details = [
    ...(problem?.split('\n') ?? []),
    ...(thrown ? [thrown, ...calls.slice(0, 5)] : []),
    ...(path === undefined ? [] : [`${path} was recorded as ${recorded}, and is now ${actual}.`]),
    ...(hint ? [hint] : []),
  ];
  return [
    problem ? `error ${file}` : `FAIL  ${file}: frame ${frame}`,
    ...details.map((line) => `      ${line}`),
    ...gaps,
  ];
}
