import { pathsIn } from '../../base/expression.js';
import { formatPath, type Path } from '../../base/path.js';
import { columnAt, planColumn } from '../../edit/column.js';
import { type Formula, type Scope, valuesOf } from '../../edit/formula.js';
import type { Edit } from '../../edit/planner.js';
import { followPath } from '../followed.js';
import { plural } from '../format.js';
import { frozen } from '../frozen.js';
import { type Args, refuse } from '../line.js';
import { nameIn, type Paths } from '../paths.js';
import type { Hold } from '../pins.js';
import type { Command, Session } from '../session.js';
import { planEach, readFormula } from './edit.js';
import { chooseAmong, plainly } from './show.js';

/** `holdAt` gives undefined to hold the values that the path has now. */
function pinCommand(
  about: Pick<Command, 'name' | 'shape' | 'help' | 'example'>,
  holdAt: (args: Args, session: Session, path: Path) => Hold | undefined,
): Command {
  return {
    ...about,
    takes: ['path', 'value'],
    repeats: true,
    run(args, session): string {
      const path = session.paths.normalize(args.path());
      session.paths.at(path, 1);
      args.match(/=(?!=)/y);
      const given = args.isOver ? undefined : holdAt(args, session, path);
      return startPin(session, path, given ?? frozen(session.paths, path));
    },
  };
}

/** A pin that cannot hold is refused here, before it replaces one that can. */
export function startPin({ state, pins, paths }: Session, path: Path, hold: Hold): string {
  if (state.isExtra(nameIn(path[0]))) refuse(`${formatPath(path)} is not the game's, so it cannot be pinned. Use set.`);
  const { text, waits } = hold;
  const current = followPath(paths, path);
  const plan = (): readonly Edit[] => hold.plan(current());
  const edits = plan();
  const pin = { path: plainly(formatPath(path)), text: typeof text === 'string' ? text : text(), plan };
  if (!waits) state.apply(edits);
  pins.add(pin);
  return `Pinned ${pin.path} at ${pin.text}.`;
}

/** A scope whose paths go on reading the entities that they named at first. */
function following(paths: Paths): Scope {
  const followed = new WeakMap<Path, () => Path>();
  return {
    knows: (path) => paths.knows(path),
    read(path) {
      if (!followed.has(path)) followed.set(path, followPath(paths, paths.normalize(path)));
      return paths.read(followed.get(path)!());
    },
    warnings: paths.warnings,
  };
}

function planWith(session: Session, formula: Formula): Hold['plan'] {
  const { state } = session;
  return (path) => {
    const column = columnAt(state, path);
    const edit = column && planColumn(column, formula(column.sample));
    return edit ? [edit] : planEach(session, path, formula, (ref, value) => state.planSet(ref, value)).edits;
  };
}

const cpin = pinCommand(
  {
    name: 'cpin',
    shape: 'PATH [VALUE]',
    help: 'Holds a value at a constant. Default: the value that it has now.',
    example: 'cpin game.player.hp 100',
  },
  (args, session, path) => {
    const { paths } = session;
    let hasRead = false;
    const scope: Scope = {
      knows: (each) => paths.knows(each),
      read: (each) => ((hasRead = true), paths.read(each)),
      warnings: paths.warnings,
    };
    const formula = readFormula(args, scope, path);
    const constants = new Map<string, readonly unknown[]>();
    const constant: Formula = (current) => {
      const type = current === null ? 'undefined' : typeof current;
      return constants.get(type) ?? constants.set(type, formula(current)).get(type)!;
    };
    const text = (): string => (hasRead ? `the present value of ${formula.text}` : formula.text);
    return { text, plan: planWith(session, constant) };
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
    const other = session.paths.normalize(args.path());
    args.end();
    const text = formatPath(other);
    if (plainly(text) === plainly(formatPath(path))) return undefined;
    const scope = following(session.paths);
    return { text, plan: planWith(session, () => valuesOf({ type: 'path', path: other }, scope, path)) };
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
    const own = plainly(formatPath(path));
    const formula = readFormula(args, following(paths), path);
    const isOwn = (each: Path): boolean => plainly(formatPath(paths.normalize(each))) === own;
    const { expression, text } = formula;
    if (expression?.type === 'path' && isOwn(expression.path)) return undefined;
    const readsItself = expression !== undefined && pathsIn(expression).some(isOwn);
    // `pin x x + 1` means one more for each update, so it does not start with one extra.
    return { text, plan: planWith(session, formula), waits: readsItself };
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
