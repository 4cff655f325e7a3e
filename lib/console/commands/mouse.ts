import { formatPath, type Path } from '../../base/path.js';
import type { Edit } from '../../live-edits.js';
import type { LivePlace } from '../../live-places.js';
import type { Session } from '../session.js';
import type { Command } from './command.js';
import { commit } from './edit.js';
import { startPin } from './pin.js';
import { plainly } from './show.js';

const POSITION_FIELDS = ['position', 'pos'];
const AXES = ['x', 'y', 'z'] as const;
const AT_THE_POINTER = 'the pointer';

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
      return startPin(session, path, { text: AT_THE_POINTER, plan: () => toPointer(session, path).edits });
    session.pins.remove(name);
    return `${name} no longer follows the pointer.`;
  },
};

export const MOUSE_COMMANDS = [setmouse, followmouse];
