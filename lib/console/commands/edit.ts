import { flatMapSteps, type Steps } from '../../base/drain.js';
import { formatPath, parsePath, type Path } from '../../base/path.js';
import { describeType } from '../../live-coerce.js';
import type { Edit } from '../../live-edits.js';
import { Data } from '../../live-json.js';
import { classNameOf, countOf, type LivePlace } from '../../live-places.js';
import { type Formula, parseFormula } from '../../live-text.js';
import { modified } from '../arithmetic.js';
import { inline, plural, rows } from '../format.js';
import { OPERATORS, refuse } from '../line.js';
import type { Session } from '../session.js';
import type { Command } from './command.js';

const SWITCHES = ['enabled', 'visible'];
const OPERATOR = /(?:&\^|<<|>>|[-+*/%&|^])(?: ?=)?/y;

/** The places that a command changes, and the edits that do it. */
export interface Plan {
  readonly places: readonly LivePlace[];
  readonly edits: readonly Edit[];
}

/** Gives the formula's value for each place in turn. Two wildcards go member by member. */
export function valuesOf(formula: Formula, countPlaces: () => number): (place: LivePlace) => unknown {
  // A formula reads a field's type and nothing else of it, so a long list need not work it out for each member.
  const byType = new Map<string, readonly unknown[]>();
  let index = -1;
  function workOut(type: string, current: unknown): readonly unknown[] {
    const values = formula(current);
    const count = values.length === 1 ? 1 : countPlaces();
    if (values.length !== count)
      refuse(`That gives ${plural(values.length, 'value')} for ${plural(count, 'place')}. Give one, or one each.`);
    byType.set(type, values);
    return values;
  }
  return ({ value: current }) => {
    const type = current === null ? 'undefined' : typeof current;
    const values = byType.get(type) ?? workOut(type, current);
    index++;
    return values[values.length === 1 ? 0 : index];
  };
}

/** The edits that `plan` makes of the formula's value for each place of a path. */
function* planEach(
  { paths }: Session,
  path: Path,
  formula: Formula,
  plan: (place: LivePlace, value: unknown) => Edit[],
): Steps<Plan> {
  const places = yield* paths.atSteps(path);
  const values = yield* paths.readingAhead(formula.expression, () =>
    places.map(valuesOf(formula, () => places.length)),
  );
  return { places, edits: yield* flatMapSteps(places, (place, index) => plan(place, values[index])) };
}

/** Makes the edits, and says what each place holds now. */
export function commit({ state }: Session, { places, edits }: Plan): string {
  const { reader } = state;
  const shown = places.slice(0, 10).map((place) => ({ path: reader.stepsTo(place), was: inline(reader, place, 1) }));
  state.apply(edits);
  const line = ({ path, was }: (typeof shown)[number]): string => {
    const [now] = state.resolve(path);
    return `${formatPath(path)} = ${now ? inline(reader, now, 1) : '(gone)'} (was ${was})`;
  };
  return rows(shown, line, places.length) || 'There are no members to change.';
}

const set: Command = {
  name: 'set',
  shape: 'PATH VALUE',
  help: 'Sets a value to a literal, JSON, another path, or arithmetic on them. PATH = VALUE does the same.',
  example: 'set game.npcs.*.hp game.player.hp * 2',
  takes: ['path', 'value'],
  repeats: true,
  *run(args, session, atOneMoment) {
    const { paths, state } = session;
    const path = paths.spell(args.path());
    args.match(/=(?!=)/y);
    const formula = parseFormula(args.rest('a value'), paths);
    const added = addKey(session, path, formula);
    if (added) return added;
    const assign = (place: LivePlace, value: unknown): Edit[] => state.planSet(place, value);
    return commit(session, yield* atOneMoment(() => planEach(session, path, formula, assign)));
  },
};

/** A key that does not exist is taken for a typo, unless it is in brackets. */
function addKey({ state }: Session, path: Path, formula: Formula): string | undefined {
  const last = path.at(-1)!;
  if (last.type !== 'key' || path.length === 1 || state.resolve(path).length > 0) return undefined;
  const [owner, ...others] = state.resolve(path.slice(0, -1));
  const extendsList = owner?.kind === 'array' && last.key === countOf(owner);
  if (others.length > 0 || !(owner?.kind === 'map' || owner?.kind === 'object' || extendsList)) return undefined;
  const [given] = formula(undefined);
  const [like] = state.reader.members(owner, 1);
  const value = given instanceof Data ? state.builder.build(given.json, like, formatPath(path)) : given;
  state.apply([extendsList ? state.planner.append(owner, [value]) : state.planner.put(owner, last.key, value)]);
  return `${formatPath(path)} = ${inline(state.reader, state.placeFor(value), 1)} (new)`;
}

const mod: Command = {
  name: 'mod',
  shape: 'PATH OP VALUE',
  help: `Changes a number with one of ${OPERATORS.join(' ')}. The word mod may be left out.`,
  example: 'mod game.player.hp += 10',
  takes: ['path', 'operator', 'value'],
  repeats: true,
  *run(args, session, atOneMoment) {
    const { paths, state } = session;
    const path = paths.spell(args.path());
    paths.at(path, 1);
    const operator = (args.match(OPERATOR) ?? args.lacks(`one of ${OPERATORS.join(' ')}`)).replace(/ ?=?$/, '=');
    const formula = parseFormula(args.rest('a value'), paths);
    const modify = (place: LivePlace, operand: unknown): Edit[] => {
      const wraps = place.parent?.kind === 'typed array';
      const result = modified(state.valueAt(place), operator, operand, () => state.reader.pathOf(place), wraps);
      return [state.planner.set(place, result)];
    };
    return commit(session, yield* atOneMoment(() => planEach(session, path, formula, modify)));
  },
};

const toggle: Command = {
  name: 'toggle',
  shape: 'PATH',
  help: 'Flips a boolean, or the enabled or visible field of an object.',
  example: 'toggle game.player.invincible',
  takes: ['path'],
  *run(args, session, atOneMoment) {
    const { reader, planner } = session.state;
    const path = session.paths.spell(args.path());
    args.end();
    const switchOf = (place: LivePlace): LivePlace =>
      [place, ...SWITCHES.flatMap((name) => reader.follow(place, { type: 'name', name }))].find(
        ({ value }) => typeof value === 'boolean',
      ) ??
      planner.refuse(place, `is ${describeType(place.value)}. Toggle a boolean, or an object with enabled or visible.`);
    const plan = yield* atOneMoment(function* () {
      const switches = yield* flatMapSteps(yield* session.paths.atSteps(path), (place) => [switchOf(place)]);
      return { places: switches, edits: yield* flatMapSteps(switches, (place) => [planner.set(place, !place.value)]) };
    });
    return commit(session, plan);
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
    const places = (isAll ? options.destroyAll!.map(parsePath) : args.paths()).flatMap((path) => paths.find(path));
    const isCollection = ({ kind }: LivePlace): boolean => ['array', 'map', 'set', 'typed array'].includes(kind!);
    const isMember = ({ slot }: LivePlace): boolean => slot === 'index' || slot === 'entry';
    const emptied = places.filter((place) => isAll || (isCollection(place) && !isMember(place)));
    const removed = isAll ? [] : places.filter((place) => isMember(place) || !isCollection(place));
    for (const place of removed) {
      const owner = place.parent?.kind === 'object' ? classNameOf(place.parent.value as object) : '';
      if (owner && owner !== 'Object') planner.refuse(place, `is a field that its ${owner} counts on. Set it instead.`);
    }
    const report = rows(
      removed.concat(emptied),
      (place, index) => `${index < removed.length ? 'Removed' : 'Emptied'} ${state.reader.pathOf(place)}.`,
    );
    const clear = (place: LivePlace): Edit | Edit[] =>
      place.kind === 'object' ? planner.remove(state.reader.fields(place)) : planner.clear(place);
    state.apply([...planner.remove(removed), ...emptied.flatMap(clear)]);
    return report || 'There are no members to remove.';
  },
};

export const EDIT_COMMANDS = [set, mod, toggle, destroy];
