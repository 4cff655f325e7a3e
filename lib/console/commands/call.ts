import { describe, messageOf, TickbackError } from '../../base/errors.js';
import { formatPath, type Path } from '../../base/path.js';
import { parseFormula } from '../../edit/formula.js';
import { Data } from '../../edit/json.js';
import type { LiveRef } from '../../edit/live-reader.js';
import type { Method } from '../../edit/live-state.js';
import { display, rows } from '../format.js';
import { refuse, splitWords, straighten, unquote } from '../line.js';
import { methodsOf } from '../methods.js';
import { matching, suggestion } from '../nearest.js';
import { nameIn } from '../paths.js';
import type { Command, Session } from '../session.js';
import type { ConsoleCommand } from '../types.js';

type Target = { readonly owner: LiveRef; readonly method: Method | string } | { owner?: undefined; method: Method };

const DECIMAL_COMMA = /(?<=^| )-?\d+,\d+(?= |$)/;

const call: Command = {
  name: 'call',
  shape: 'PATH [ARG...]',
  help: 'Calls a method of the state, or a function that the game registered. PATH(ARG, ARG) does the same.',
  example: 'call game.player.heal 10',
  takes: ['callable', 'value'],
  repeats: true,
  run(args, session) {
    const { state, paths } = session;
    const path = args.path();
    const targets = targetsOf(session, path);
    const text = args.rest();
    const [first, ...others] = splitWords(text);
    const inBrackets = others.length === 0 ? /^\((.*)\)$/s.exec(first ?? '')?.[1] : undefined;
    const values = (inBrackets === undefined ? splitWords(text) : splitWords(inBrackets, ',')).map((word) => {
      const results = parseFormula(word, paths)(undefined);
      const value = results.length === 1 ? results[0] : results;
      return value instanceof Data ? state.builder.build(value.json, undefined, describe(word)) : value;
    });
    const comma = inBrackets === undefined ? DECIMAL_COMMA.exec(text)?.[0] : undefined;
    if (comma && targets.some((target) => takesFewer(target, values.length)))
      paths.warnings.add(`Warning: ${comma} was passed as two arguments. Write decimals with a point, as in 1.5.`);
    const results = targets.map(({ owner, method }) =>
      owner
        ? blaming(formatPath(path), () => state.invoke(owner, method, values))
        : runGameCode(session, formatPath(path), () => Reflect.apply(method, undefined, values)),
    );
    return rows(results, (result) => showResult(session, formatPath(path), result)) || 'There are no members to call.';
  },
};

function targetsOf({ paths, state, functions }: Session, typed: Path): Target[] {
  const word = typed.length === 1 ? nameIn(typed[0]) : undefined;
  const registered = word === undefined ? undefined : matching(word, functions.keys());
  if (registered !== undefined) return [{ method: functions.get(registered)! }];
  if (word !== undefined && !paths.knows(typed)) {
    const advice = suggestion(
      word,
      [...functions.keys()],
      'Give createConsole the option functions, or name a method.',
    );
    refuse(`There is no function named ${describe(word)}. ${advice}`);
  }
  const path = paths.normalize(typed);
  const name = nameIn(path.at(-1)) ?? '';
  const owners = path.length > 1 ? paths.at(path.slice(0, -1)) : [];
  const targets = owners.flatMap((owner): Target[] => {
    const [field] = state.reader.follow(owner, path.at(-1)!);
    if (field) return typeof field.value === 'function' ? [{ owner, method: field.value as Method }] : [];
    const meant = matching(name, methodsOf(owner));
    return meant === undefined ? [] : [{ owner, method: meant }];
  });
  if (targets.length > 0 || (owners.length === 0 && path.length > 1)) return targets;
  const names = owners.slice(0, 1).flatMap((owner) => methodsOf(owner));
  const known = names.length > 0 ? `It has: ${names.slice(0, 12).join(', ')}.` : 'Name a method of an object.';
  return refuse(`${formatPath(path)} is not a method. ${suggestion(name, names, known)}`);
}

/** A function that names no parameters may take any number. */
function takesFewer({ owner, method }: Target, count: number): boolean {
  const { length } = typeof method === 'string' ? (owner!.value as Record<string, Method>)[method] : method;
  return length > 0 && length < count;
}

/** Runs the game's own code so that its writes are recorded. */
export function runGameCode<T>({ state }: Session, name: string, code: () => T): T {
  return state.change(() => blaming(name, code));
}

function blaming<T>(name: string, code: () => T): T {
  try {
    return code();
  } catch (error) {
    throw new TickbackError('CALL_FAILED', `${name} threw: ${messageOf(error)}`, { cause: error });
  }
}

function showResult(session: Session, name: string, result: unknown): string {
  const { state } = session;
  return result === undefined ? 'Done.' : display(state.reader, state.refFor(session.follow(name, result)));
}

export function gameCommand(name: string, given: ConsoleCommand | ConsoleCommand['run']): Command {
  const command = typeof given === 'function' ? { run: given } : given;
  return {
    name,
    shape: '...',
    help: command.help ?? "A command of the game's.",
    example: command.example ?? name,
    takes: ['value'],
    repeats: true,
    run(args, session): string {
      const words = splitWords(straighten(args.asTyped(args.rest())), ' \t\n\r\u00a0').map(unquote);
      const result = runGameCode(session, name, () => command.run(...words));
      return typeof result === 'string' ? result : showResult(session, name, result);
    },
  };
}

export const CALL_COMMANDS = [call];
