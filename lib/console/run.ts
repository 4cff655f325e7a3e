import { describe, messageOf } from '../base/errors.js';
import { runSync, type Task } from '../base/task.js';
import { COMMANDS } from './commands/index.js';
import { printable } from './format.js';
import { Args, ASSIGNMENT, MAX_LINE_LENGTH, refuse, tidy, trimLine } from './line.js';
import { matching, nearest } from './nearest.js';
import { MAX_ALIAS_DEPTH } from './paths.js';
import type { Command, Drawn, Session } from './session.js';
import type { ConsoleResult } from './types.js';

const MAX_OUTPUT_LENGTH = 50_000;
const FIRST_WORD = /^[a-z_]\w*(?=\s|$)/i;

export function run(session: Session, line: string): ConsoleResult {
  const { ok, text } = runSync(runTask(session, line, false));
  return { ok, text };
}

/** `readOnly` refuses whatever would change the game, its time or its files. */
export function* runTask(session: Session, line: string, readOnly: boolean): Task<ConsoleResult & Partial<Drawn>> {
  const { warnings } = session.paths;
  const finish = (ok: boolean, text: string): ConsoleResult => {
    const cut = text.length > MAX_OUTPUT_LENGTH ? `${text.slice(0, MAX_OUTPUT_LENGTH)}\n… (cut short)` : text;
    return { ok, text: printable([cut, ...warnings].join('\n')) };
  };
  warnings.clear();
  try {
    if (typeof line !== 'string') refuse(`A line is a string, and this is ${describe(line)}.`);
    if (line.length > MAX_LINE_LENGTH) refuse(`A line has at most ${MAX_LINE_LENGTH} characters. Use load for more.`);
    const text = trimLine(line);
    if (text === '') return { ok: true, text: '' };
    if (!readOnly) session.memory.remember(line.trim());
    const typed = expandAlias(session, text);
    const tidied = tidy(typed);
    const { command, rest } = interpret(session, tidied);
    if (readOnly && !command.onlyReads) refuse(`${command.name} would change the game, and this view is read-only.`);
    // `x++` has become `x += 1`, which nobody typed.
    const args = new Args(rest, usageOf(command), tidied.endsWith(rest) ? typed : rest);
    session.state.description = `> ${text}`;
    const started = command.run(args, session);
    const answer = typeof started === 'string' ? started : yield* started;
    return typeof answer === 'string' ? finish(true, answer) : { ...answer, ...finish(true, answer.text) };
  } catch (error) {
    return finish(false, reasonOf(error));
  } finally {
    session.state.description = undefined;
  }
}

function usageOf({ name, shape, example }: Command): string {
  return `Usage: ${`${name} ${shape}`.trim()}. For example: ${example}`;
}

/** The command that a line starts with, unless that word is being assigned to. */
export function commandIn(session: Session, text: string): { command: Command; rest: string } | undefined {
  const word = FIRST_WORD.exec(text)?.[0] ?? '';
  const command = session.commands.get(word.toLowerCase());
  const rest = text.slice(word.length).trimStart();
  return command && new Args(rest, '').match(ASSIGNMENT) === undefined ? { command, rest } : undefined;
}

export function expandAlias(session: Session, line: string): string {
  for (let text = line, depth = 0; ; depth++) {
    const word = FIRST_WORD.exec(text)?.[0] ?? '';
    const alias = session.commands.has(word.toLowerCase()) ? undefined : session.memory.aliases.get(word.toLowerCase());
    if (alias === undefined || session.state.rootNames().includes(word)) return text;
    if (depth === MAX_ALIAS_DEPTH) refuse(`The alias ${word} leads back to itself. Change it, or unalias it.`);
    text = alias + text.slice(word.length);
  }
}

/** A line with no command is an assignment, a call, or a value to show. */
function interpret(session: Session, text: string): { command: Command; rest: string } {
  const named = commandIn(session, text);
  if (named) return named;
  const as = (name: string, rest = text): { command: Command; rest: string } => ({
    command: COMMANDS.find((each) => each.name === name)!,
    rest,
  });
  if (!/^[\p{ID_Start}_$#*[]/u.test(text)) return as('print');
  const args = new Args(text, 'Type help to see the commands.');
  const path = args.path();
  const operator = args.match(ASSIGNMENT);
  if (operator) return as(operator === '=' ? 'set' : 'mod');
  const twice = args.match(/(?:\+\+|--)$/y);
  if (twice) return as('mod', `${text.slice(0, -2)} ${twice[0]}= 1`);
  if (args.match(/\(/y) && !/^not\b/.test(text)) return as('call');
  const word = FIRST_WORD.exec(text)?.[0];
  if (word !== undefined && word !== 'not' && !session.paths.knows(path)) {
    const { commands, functions, memory, state, paths } = session;
    if (matching(word, [...functions.keys()])) return as('call');
    const names = [...commands.keys(), ...memory.aliases.keys(), ...state.rootNames()];
    const meant = nearest(word, [...names, ...paths.namesIn(paths.openRoots())]);
    const advice = meant ? `Did you mean ${meant}?` : 'Type list for the commands, or env for the roots.';
    refuse(`There is no command or root named ${describe(word)}. ${advice}`);
  }
  return as('print');
}

/** The game may throw anything, even an object whose `message` throws. */
function reasonOf(error: unknown): string {
  try {
    return messageOf(error);
  } catch {
    return 'The game threw something that cannot be shown.';
  }
}
