import { formatPath, parsePath, type Path } from '../../base/path.js';
import { describeType } from '../../edit/coerce.js';
import { dealValues, type Formula, parseFormula, type Scope } from '../../edit/formula.js';
import { Data } from '../../edit/json.js';
import { classNameOf, countOf, type LiveRef } from '../../edit/live-reader.js';
import type { Edit } from '../../edit/planner.js';
import { modified } from '../arithmetic.js';
import { inline, rows } from '../format.js';
import { type Args, OPERATORS, refuse } from '../line.js';
import type { Command, Session } from '../session.js';

const SWITCHES = ['enabled', 'visible'];
const OPERATOR = /(?:&\^|<<|>>|[-+*/%&|^])(?: ?=)?/y;

/** The values that a command changes, and the edits that do it. */
export interface Plan {
  readonly refs: readonly LiveRef[];
  readonly edits: readonly Edit[];
}

/** Reads the rest of a line as the value for `target`. */
export function readFormula(args: Args, scope: Scope, target: Path): Formula & { readonly text: string } {
  const text = args.rest('a value');
  return Object.assign(parseFormula(text, scope, { target, typed: args.asTyped(text) }), { text });
}

/** The edits that `plan` makes of the formula's value for each place of a path. */
export function planEach(
  { paths }: Session,
  path: Path,
  formula: Formula,
  plan: (ref: LiveRef, value: unknown) => Edit[],
): Plan {
  const refs = paths.at(path);
  const valueAt = dealValues(formula, refs.length);
  return { refs, edits: refs.flatMap((ref) => plan(ref, valueAt(ref))) };
}

/** Makes the edits, and says what each ref holds now. */
export function commit({ state }: Session, { refs, edits }: Plan): string {
  const { reader } = state;
  const shown = refs.slice(0, 10).map((ref) => ({ path: reader.segmentsTo(ref), was: inline(reader, ref, 1) }));
  state.apply(edits);
  const line = ({ path, was }: (typeof shown)[number]): string => {
    const [now] = state.resolve(path);
    return `${formatPath(path)} = ${now ? inline(reader, now, 1) : '(gone)'} (was ${was})`;
  };
  return rows(shown, line, refs.length) || 'There are no members to change.';
}

const set: Command = {
  name: 'set',
  shape: 'PATH VALUE',
  help: 'Sets a value to a literal, JSON, another path, or arithmetic on them. PATH = VALUE does the same.',
  example: 'set game.npcs.*.hp game.player.hp * 2',
  takes: ['path', 'value'],
  repeats: true,
  run(args, session) {
    const { paths, state } = session;
    const path = paths.normalize(args.path());
    args.match(/=(?!=)/y);
    const formula = readFormula(args, paths, path);
    const added = addKey(session, path, formula);
    if (added) return added;
    const assign = (ref: LiveRef, value: unknown): Edit[] => state.planSet(ref, value);
    return commit(session, planEach(session, path, formula, assign));
  },
};

/** A key that does not exist is taken for a typo, unless it is in brackets. */
function addKey({ state }: Session, path: Path, formula: Formula): string | undefined {
  const last = path.at(-1)!;
  if (last.type !== 'key' || path.length === 1 || state.resolve(path).length > 0) return undefined;
  const [owner, ...others] = state.resolve(path.slice(0, -1));
  const extendsList = owner?.kind === 'array' && last.key === countOf(owner);
  if (others.length > 0 || !(owner?.kind === 'map' || owner?.kind === 'object' || extendsList)) return undefined;
  const given = dealValues(formula, 1)(state.refFor(undefined));
  const [like] = state.reader.members(owner, 1);
  const value = given instanceof Data ? state.builder.build(given.json, like, formatPath(path)) : given;
  state.apply([extendsList ? state.planner.append(owner, [value]) : state.planner.put(owner, last.key, value)]);
  return `${formatPath(path)} = ${inline(state.reader, state.refFor(value), 1)} (new)`;
}

const mod: Command = {
  name: 'mod',
  shape: 'PATH OP VALUE',
  help: `Changes a number with one of ${OPERATORS.join(' ')}. The word mod may be left out.`,
  example: 'mod game.player.hp += 10',
  takes: ['path', 'operator', 'value'],
  repeats: true,
  run(args, session) {
    const { paths, state } = session;
    const path = paths.normalize(args.path());
    paths.at(path, 1);
    const operator = (args.match(OPERATOR) ?? args.lacks(`one of ${OPERATORS.join(' ')}`)).replace(/ ?=?$/, '=');
    const formula = readFormula(args, paths, path);
    const modify = (ref: LiveRef, operand: unknown): Edit[] => {
      const wraps = ref.parent?.kind === 'typed array';
      const result = modified(state.valueAt(ref), operator, operand, () => state.reader.pathOf(ref), wraps);
      return [state.planner.set(ref, result)];
    };
    return commit(session, planEach(session, path, formula, modify));
  },
};

const toggle: Command = {
  name: 'toggle',
  shape: 'PATH',
  help: 'Flips a boolean, or the enabled or visible field of an object.',
  example: 'toggle game.player.invincible',
  takes: ['path'],
  run(args, session) {
    const { reader, planner } = session.state;
    const path = session.paths.normalize(args.path());
    args.end();
    const switchOf = (ref: LiveRef): LiveRef =>
      [ref, ...SWITCHES.flatMap((name) => reader.follow(ref, { type: 'name', name }))].find(
        ({ value }) => typeof value === 'boolean',
      ) ??
      planner.refuse(ref, `is ${describeType(ref.value)}. Toggle a boolean, or an object with enabled or visible.`);
    const refs = session.paths.at(path).map(switchOf);
    return commit(session, { refs, edits: refs.map((ref) => planner.set(ref, !ref.value)) });
  },
};

const destroy: Command = {
  name: 'destroy',
  shape: 'PATH... | all',
  help: 'Removes a member or empties a collection. destroy all empties those that the game named.',
  example: 'destroy game.npcs.0 game.bullets',
  takes: ['path'],
  repeats: true,
  run(args, { paths, state, options }) {
    const { planner } = state;
    const isAll = args.match(/all$/iy) !== undefined;
    if (isAll && !options.destroyAll?.length)
      refuse("The game has named no collections. Give createConsole the option destroyAll: ['game.npcs'].");
    const refs = (isAll ? options.destroyAll!.map(parsePath) : args.paths()).flatMap((path) => paths.find(path));
    const isCollection = ({ kind }: LiveRef): boolean => ['array', 'map', 'set', 'typed array'].includes(kind!);
    const isMember = ({ slot }: LiveRef): boolean => slot === 'index' || slot === 'entry';
    const emptied = refs.filter((ref) => isAll || (isCollection(ref) && !isMember(ref)));
    const removed = isAll ? [] : refs.filter((ref) => isMember(ref) || !isCollection(ref));
    for (const ref of removed) {
      const owner = ref.parent?.kind === 'object' ? classNameOf(ref.parent.value as object) : '';
      if (owner && owner !== 'Object') planner.refuse(ref, `is a field that its ${owner} counts on. Set it instead.`);
    }
    const report = rows(
      removed.concat(emptied),
      (ref, index) => `${index < removed.length ? 'Removed' : 'Emptied'} ${state.reader.pathOf(ref)}.`,
    );
    const clear = (ref: LiveRef): Edit | Edit[] =>
      ref.kind === 'object' ? planner.remove(state.reader.fields(ref)) : planner.clear(ref);
    state.apply([...planner.remove(removed), ...emptied.flatMap(clear)]);
    return report || 'There are no members to remove.';
  },
};

export const EDIT_COMMANDS = [set, mod, toggle, destroy];
