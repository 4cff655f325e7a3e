import { flatMapSteps, type Steps } from '../../base/drain.js';
import { pathsIn } from '../../base/expression.js';
import { formatPath, type Path } from '../../base/path.js';
import type { Edit } from '../../live-edits.js';
import { type Formula, parseFormula, type Scope } from '../../live-text.js';
import { inline, plural } from '../format.js';
import { type Args, refuse } from '../line.js';
import { nameIn } from '../paths.js';
import type { Pin } from '../pins.js';
import type { Session } from '../session.js';
import type { AtOneMoment, Command } from './command.js';
import { valuesFor } from './edit.js';
import { chooseAmong, plainly } from './show.js';

const MAX_FROZEN = 10_000;
/** Asks for a hold at the values that the path has now. */
const FREEZE = Symbol();

interface Hold extends Pick<Pin, 'plan'> {
  /** A function is asked after the first plan. */
  readonly text: string | (() => string);
  readonly waits?: boolean;
}

function pinCommand(
  about: Pick<Command, 'name' | 'shape' | 'help' | 'example'>,
  holdAt: (args: Args, session: Session, path: Path) => Hold | typeof FREEZE,
): Command {
  return {
    ...about,
    takes: ['path', 'value'],
    repeats: true,
    *run(args, session, atOneMoment): Steps<string> {
      const path = session.paths.spell(args.path());
      session.paths.at(path, 1);
      args.match(/=(?!=)/y);
      const given = args.isOver ? FREEZE : holdAt(args, session, path);
      const hold = given === FREEZE ? yield* atOneMoment(() => frozen(session, path)) : given;
      return yield* startPin(session, path, hold, atOneMoment);
    },
  };
}

/** A pin that cannot hold is refused here, before it replaces one that can. */
export function* startPin({ state, pins }: Session, path: Path, hold: Hold, atOneMoment: AtOneMoment): Steps<string> {
  const { plan, waits } = hold;
  if (state.isExtra(nameIn(path[0]))) refuse(`${formatPath(path)} is not the game's, so it cannot be pinned. Use set.`);
  const edits = yield* atOneMoment(plan);
  if (!waits) state.apply(edits);
  const name = plainly(formatPath(path));
  const text = typeof hold.text === 'string' ? hold.text : hold.text();
  pins.add({ path: name, text, plan });
  return `Pinned ${name} at ${text}.`;
}

function planWith({ paths, state }: Session, path: Path, formula: Formula): Pin['plan'] {
  return function* () {
    const places = yield* paths.atSteps(path);
    const values = valuesFor(places, formula);
    return yield* flatMapSteps(places, (place, index) =>
      places.length > 1 && Object.is(place.value, values[index]) ? [] : state.planSet(place, values[index]),
    );
  };
}

/** Holds each primitive under the path, so that objects keep their identity. */
function* frozen({ paths, state }: Session, path: Path): Steps<Hold> {
  const { reader } = state;
  const places = yield* paths.atSteps(path);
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
    yield;
  }
  const isLone = places.length === 1 && !places[0].kind;
  const plan = (): Steps<Edit[]> => {
    paths.at(path, 1);
    return flatMapSteps(held, ({ steps, value }) =>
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
    return { text: () => (readings.size > 0 ? `the present value of ${text}` : text), plan };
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
    if (plainly(text) === plainly(formatPath(path))) return FREEZE;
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
    if (expression?.type === 'path' && isOwn(expression.path)) return FREEZE;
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

export const PIN_COMMANDS = [cpin, rpin, pin, unpin];
