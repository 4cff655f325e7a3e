import { pathsIn } from '../../base/expression.js';
import { formatPath, type Path } from '../../base/path.js';
import type { Edit } from '../../live-edits.js';
import type { LivePlace } from '../../live-places.js';
import { type Formula, parseFormula, type Scope } from '../../live-text.js';
import { inline, plural } from '../format.js';
import { type Args, refuse } from '../line.js';
import type { Pin } from '../pins.js';
import type { Session } from '../session.js';
import type { Command } from './command.js';
import { commit, valuesFor } from './edit.js';
import { chooseAmong, plainly } from './show.js';

const MAX_FROZEN = 10_000;
const POSITION_FIELDS = ['position', 'pos'];
const AXES = ['x', 'y', 'z'] as const;
const AT_THE_POINTER = 'the pointer';

type Hold = Pick<Pin, 'text' | 'plan'> & { readonly waits?: boolean };

function pinCommand(
  about: Pick<Command, 'name' | 'shape' | 'help' | 'example'>,
  holdAt: (args: Args, session: Session, path: Path) => Hold,
): Command {
  return {
    ...about,
    takes: ['path', 'value'],
    repeats: true,
    run(args, session): string {
      const path = session.paths.spell(args.path());
      session.paths.at(path);
      args.match(/=(?!=)/y);
      return start(session, path, args.isOver ? frozen(session, path) : holdAt(args, session, path));
    },
  };
}

/** A pin that cannot hold is refused here, before it replaces one that can. */
function start({ state, pins }: Session, path: Path, { text, plan, waits }: Hold): string {
  const edits = plan();
  if (!waits) state.apply(edits);
  const name = plainly(formatPath(path));
  pins.add({ path: name, text, plan });
  return `Pinned ${name} at ${text}.`;
}

function planWith({ paths, state }: Session, path: Path, formula: Formula): () => Edit[] {
  return () => {
    const places = paths.at(path);
    const values = valuesFor(places, formula);
    return places.flatMap((place, index) => state.planSet(place, values[index]));
  };
}

/** Holds each primitive under the path, so that objects keep their identity. */
function frozen({ paths, state }: Session, path: Path): Hold {
  const { reader } = state;
  const places = paths.at(path);
  const queue = [...places];
  const seen = new Set<unknown>();
  const held: { steps: Path; value: unknown }[] = [];
  for (const place of queue) {
    if (queue.length > MAX_FROZEN) refuse(`${formatPath(path)} has over ${MAX_FROZEN} parts. Freeze a smaller part.`);
    if (place.kind && !seen.has(place.value)) queue.push(...reader.fields(place), ...reader.members(place, MAX_FROZEN));
    const isInner = place.slot === 'getter' || (place.parent?.policy.mode === 'fixed' && !place.cell);
    const isConstant = isInner && place.slot !== 'index' && place.slot !== 'entry' && !places.includes(place);
    if (place.kind) seen.add(place.value);
    else if (!isConstant) held.push({ steps: reader.stepsTo(place), value: place.value });
  }
  const isLone = places.length === 1 && !places[0].kind;
  const plan = (): Edit[] => {
    paths.at(path);
    return held.flatMap(({ steps, value }) =>
      state
        .resolve(steps)
        .filter((place) => isLone || !Object.is(place.value, value))
        .map((place) => state.planner.replace(place, value)),
    );
  };
  return { text: isLone ? inline(reader, places[0]) : `its ${plural(held.length, 'present value')}`, plan };
}

const cpin = pinCommand(
  {
    name: 'cpin',
    shape: 'PATH [VALUE]',
    help: 'Holds a value at a constant. Default: the value that it has now.',
    example: 'cpin game.player.hp 100',
  },
  (args, session, path) => {
    const text = args.rest();
    const readings = new Map<Path, readonly unknown[]>();
    const once: Scope = {
      knows: (each) => session.paths.knows(each),
      read: (each) => readings.get(each) ?? readings.set(each, session.paths.read(each)).get(each)!,
    };
    const plan = planWith(session, path, parseFormula(text, once));
    plan();
    return { text: readings.size > 0 ? `the present value of ${text}` : text, plan };
  },
);

const rpin = pinCommand(
  {
    name: 'rpin',
    shape: 'PATH [OTHER]',
    help: 'Holds a value at that of another path. With its own path, or none, it is frozen.',
    example: 'rpin game.camera.x game.player.x',
  },
  (args, session, path) => {
    const other = session.paths.spell(args.path());
    args.end();
    const text = formatPath(other);
    if (plainly(text) === plainly(formatPath(path))) return frozen(session, path);
    return { text, plan: planWith(session, path, () => session.paths.read(other)) };
  },
);

const pin = pinCommand(
  {
    name: 'pin',
    shape: 'PATH [EXPRESSION]',
    help: 'Holds a value at an expression, which can read mouse.* and keys.* too.',
    example: 'pin game.player.x game.npcs[0].x + 20',
  },
  (args, session, path) => {
    const { paths } = session;
    const text = args.rest();
    const own = plainly(formatPath(path));
    const formula = parseFormula(text, paths);
    const isOwn = (each: Path): boolean => plainly(formatPath(paths.spell(each))) === own;
    const { expression } = formula;
    if (expression?.type === 'path' && isOwn(expression.path)) return frozen(session, path);
    const readsItself = expression !== undefined && pathsIn(expression).some(isOwn);
    // `pin x x + 1` means one more for each update, so it does not start with one extra.
    return { text, plan: planWith(session, path, formula), waits: readsItself };
  },
);

const unpin: Command = {
  name: 'unpin',
  shape: '[PATH... | all]',
  help: 'Lets pinned values go.',
  example: 'unpin game.player.hp game.player.x',
  takes: ['pin'],
  repeats: true,
  run(args, session) {
    const chosen = chooseAmong(args, session, [...session.pins.all.keys()], 'pinned');
    for (const path of chosen) session.pins.remove(path);
    return `Removed ${plural(chosen.length, 'pin')}.`;
  },
};

/** The places of a thing's coordinates, and the edits that take them to the pointer. */
function toPointer({ paths, state, controls }: Session, path: Path): { places: LivePlace[]; edits: Edit[] } {
  const { reader, planner } = state;
  const below = (place: LivePlace, name: string): LivePlace[] => reader.follow(place, { type: 'name', name });
  const axesOf = (place: LivePlace): (LivePlace | undefined)[] =>
    AXES.map((axis, index) => [axis, String(index)].flatMap((name) => below(place, name))[0]);
  const coordinates = paths
    .at(path)
    .map(
      (place) =>
        [place, ...POSITION_FIELDS.flatMap((name) => below(place, name))]
          .map(axesOf)
          .find(([x, y]) => typeof x?.value === 'number' && typeof y?.value === 'number') ??
        planner.refuse(place, 'has no x and y, nor a position or pos with them. Name the object that has.'),
    );
  const point = controls.point();
  const moves = coordinates.flatMap((axes) =>
    axes.flatMap((place, index) => (place && point[AXES[index]] !== undefined ? { place, axis: AXES[index] } : [])),
  );
  return {
    places: moves.map(({ place }) => place),
    edits: moves.map(({ place, axis }) => planner.set(place, point[axis])),
  };
}

const setmouse: Command = {
  name: 'setmouse',
  shape: 'PATH',
  help: 'Moves something to the pointer.',
  example: 'setmouse game.player',
  takes: ['path'],
  run(args, session) {
    const path = session.paths.spell(args.path());
    args.end();
    const { places, edits } = toPointer(session, path);
    return commit(session, places, edits);
  },
};

const followmouse: Command = {
  name: 'followmouse',
  shape: 'PATH',
  help: 'Keeps something at the pointer, until it is run again.',
  example: 'followmouse game.player',
  takes: ['path'],
  run(args, session) {
    const path = session.paths.spell(args.path());
    args.end();
    const name = plainly(formatPath(path));
    if (session.pins.all.get(name)?.text !== AT_THE_POINTER)
      return start(session, path, { text: AT_THE_POINTER, plan: () => toPointer(session, path).edits });
    session.pins.remove(name);
    return `${name} no longer follows the pointer.`;
  },
};

export const PIN_COMMANDS = [cpin, rpin, pin, unpin, setmouse, followmouse];
