import { isAbsolute, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import type { Command } from 'commander';
import { messageOf } from '../../base/errors.js';
import { runSync } from '../../base/task.js';
import { spellText } from '../../inspector/queries/spelling.js';
import { type Call, parseStack } from '../../panel/source.js';
import { MovingView } from '../../recording/frame-view.js';
import { moveTo } from '../../recording/move-to.js';
import { checkRange } from '../../recording/recording.js';
import { printable } from '../../recording/text/printable.js';
import type { ReadOptions } from '../../recording/types.js';
import type { Rewind } from '../../rewind/api.js';
import { internalsOf } from '../../rewind/internals.js';
import type { Write } from '../../rewind/types.js';
import { importGame, startGame } from '../game-module.js';
import { openRecording, readingCommand, wholeNumber } from './arguments.js';
import { complain, Exit, print, printJson } from './terminal.js';

interface Flags extends ReadOptions {
  game: string;
  frame?: number;
  path?: string;
  json?: boolean;
}

const MAX_VALUE_LENGTH = 80;

export function addWrites(program: Command): void {
  withGame(readingCommand(program, 'writes', "list a tick's writes in order, each with its source line"))
    .argument('<frame>', 'the frame that the tick made', wholeNumber)
    .option('--path <path>', 'list only the writes that reach this path')
    .action((file: string, frame: number, flags: Flags) =>
      inGame(file, flags, async (rewind) => {
        const writes = rewind.writes(frame, flags.path === undefined ? undefined : spelt(rewind, flags.path, frame));
        if (writes.length === 0) process.exitCode = Exit.No;
        if (flags.json) for (const write of writes) await printJson(jsonOf(write));
        else await print(writes.length > 0 ? writes.map(rowOf) : [`No write is recorded for frame ${frame}.`]);
      }),
    );
}

export function addWhy(program: Command): void {
  withGame(readingCommand(program, 'why', 'print the line that last wrote a value, and for a NaN the first one'))
    .argument('<path>', 'such as player.hp')
    .option('--frame <frame>', 'the last frame to look in (default: the newest)', wholeNumber)
    .action((file: string, path: string, flags: Flags) =>
      inGame(file, flags, async (rewind) => {
        const { frame = rewind.history.last } = flags;
        const write = rewind.why(spelt(rewind, path, frame), frame);
        if (!write) process.exitCode = Exit.No;
        if (flags.json) return printJson(write ? jsonOf(write) : null);
        const first = write?.firstNaN ? linesOf(write.firstNaN, 'The first NaN came in frame') : [];
        await print(write ? [...linesOf(write, 'Frame'), ...first] : ['It does not change in these frames.']);
      }),
    );
}

function withGame(command: Command): Command {
  return command
    .argument('<file>', 'a .tickback file')
    .requiredOption('--game <module>', 'a module whose default export sets up a new game and returns its rewind')
    .option('--json', 'print a line of JSON for each write');
}

/** Loads the file into a new game, and ends the process after `work`, since the game's timers would keep it alive. */
async function inGame(file: string, flags: Flags, work: (rewind: Rewind) => Promise<void>): Promise<void> {
  // What the game prints must not end up among the writes.
  console.log = console.info = console.debug = console.error;
  process.setSourceMapsEnabled(true);
  try {
    const { history, bytes } = openRecording(file, flags);
    const rewind = await startGame(await importGame(flags.game));
    rewind.load(flags.maxBytes ? history : bytes);
    await work(rewind);
  } catch (error) {
    complain(messageOf(error));
    process.exitCode = Exit.Error;
  }
  process.stderr.write('', () => process.exit());
}

/** It reads the game's history and not the file's, since only the game can fill in a frame without state. */
function spelt(rewind: Rewind, path: string, frame: number): string {
  const { source } = internalsOf(rewind, 'why')!.history;
  return spellText(runSync(moveTo(new MovingView(source), checkRange(source.ring, { to: frame }).to)), path);
}

function rowOf(write: Write): string {
  const [call] = parseStack(write.stack ?? '');
  return printable(`${changeOf(write)}  ${call ? placeOf(call) : `(${write.reason})`}`);
}

function linesOf(write: Write, opening: string): string[] {
  const calls = parseStack(write.stack ?? '').map(placeOf);
  const details = calls.length > 0 ? calls : [write.reason];
  return [`${opening} ${write.frame}: ${changeOf(write)}`, ...details.map((line) => `  ${line}`)].map(printable);
}

function changeOf({ path, before, after }: Write): string {
  const cut = (text: string): string => (text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text);
  return `${path}: ${cut(show(before))} → ${cut(show(after))}`;
}

function show(value: unknown): string {
  return inspect(value, { breakLength: Infinity, compact: true, depth: 1, customInspect: false });
}

function placeOf({ name, file, line, column }: Call): string {
  const path = file.startsWith('file:') ? fileURLToPath(file) : file;
  const place = `${isAbsolute(path) ? relative('', path) : path}:${line}:${column}`;
  return `at ${name ? `${name} (${place})` : place}`;
}

/** Values are text, as in `replay --json`, since JSON has no NaN. */
function jsonOf({ before, after, firstNaN, ...write }: Write): object {
  return { ...write, before: show(before), after: show(after), firstNaN: firstNaN && jsonOf(firstNaN) };
}
