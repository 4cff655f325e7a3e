import { formatPath, type Path } from '../../base/path.js';
import type { LiveRef } from '../../edit/live-reader.js';
import type { Edit } from '../../edit/planner.js';
import type { Command, Session } from '../session.js';
import { commit, type Plan } from './edit.js';
import { startPin } from './pin.js';
import { plainly } from './show.js';

const POSITION_FIELDS = ['position', 'pos'];
const AXES = ['x', 'y', 'z'] as const;
const AT_THE_POINTER = 'the pointer';

/** The coordinates of all that a path leads to, and the edits that move them to the pointer. */
function toPointer({ paths, state, controls }: Session, path: Path): Plan {
  const { reader, planner } = state;
  const below = (ref: LiveRef, name: string): LiveRef[] => reader.follow(ref, { type: 'name', name });
  const axesOf = (ref: LiveRef): (LiveRef | undefined)[] =>
    AXES.map((axis, index) => below(ref, axis)[0] ?? below(ref, String(index))[0]);
  const hasAxes = ([x, y]: (LiveRef | undefined)[]): boolean =>
    typeof x?.value === 'number' && typeof y?.value === 'number';
  const coordinatesOf = (ref: LiveRef): (LiveRef | undefined)[] =>
    [ref, ...POSITION_FIELDS.flatMap((name) => below(ref, name))].map(axesOf).find(hasAxes) ??
    planner.refuse(ref, 'has no x and y, nor a position or pos with them. Name the object that has.');
  const things = paths.at(path).map(coordinatesOf);
  const point = controls.point();
  const moves = things.flatMap((coordinates) =>
    coordinates.flatMap((ref, index) => (ref && point[AXES[index]] !== undefined ? { ref, axis: AXES[index] } : [])),
  );
  return { refs: moves.map(({ ref }) => ref), edits: moves.map(({ ref, axis }) => planner.set(ref, point[axis])) };
}

const setmouse: Command = {
  name: 'setmouse',
  shape: 'PATH',
  help: 'Moves something to the pointer.',
  example: 'setmouse game.player',
  takes: ['path'],
  run(args, session) {
    const path = session.paths.normalize(args.path());
    args.end();
    return commit(session, toPointer(session, path));
  },
};

const followmouse: Command = {
  name: 'followmouse',
  shape: 'PATH',
  help: 'Keeps something at the pointer, until it is run again.',
  example: 'followmouse game.player',
  takes: ['path'],
  run(args, session) {
    const path = session.paths.normalize(args.path());
    args.end();
    const name = plainly(formatPath(path));
    const plan = (current: Path): readonly Edit[] => toPointer(session, current).edits;
    if (session.pins.all.get(name)?.text !== AT_THE_POINTER)
      return startPin(session, path, { text: AT_THE_POINTER, plan });
    session.pins.remove(name);
    return `${name} no longer follows the pointer.`;
  },
};

export const MOUSE_COMMANDS = [setmouse, followmouse];
