import { flatMapSteps, type Steps } from '../../base/drain.js';
import { formatPath, type Path } from '../../base/path.js';
import type { Edit } from '../../live-edits.js';
import type { LivePlace } from '../../live-places.js';
import type { Session } from '../session.js';
import type { Command } from './command.js';
import { commit, type Plan } from './edit.js';
import { startPin } from './pin.js';
import { plainly } from './show.js';

const POSITION_FIELDS = ['position', 'pos'];
const AXES = ['x', 'y', 'z'] as const;
const AT_THE_POINTER = 'the pointer';

/** The places of a thing's coordinates, and the edits that take them to the pointer. */
function* toPointer({ paths, state, controls }: Session, path: Path): Steps<Plan> {
  const { reader, planner } = state;
  const below = (place: LivePlace, name: string): LivePlace[] => reader.follow(place, { type: 'name', name });
  const axesOf = (place: LivePlace): (LivePlace | undefined)[] =>
    AXES.map((axis, index) => [axis, String(index)].flatMap((name) => below(place, name))[0]);
  const coordinates = yield* flatMapSteps(yield* paths.atSteps(path), (place) => [
    [place, ...POSITION_FIELDS.flatMap((name) => below(place, name))]
      .map(axesOf)
      .find(([x, y]) => typeof x?.value === 'number' && typeof y?.value === 'number') ??
      planner.refuse(place, 'has no x and y, nor a position or pos with them. Name the object that has.'),
  ]);
  const point = controls.point();
  const moves = yield* flatMapSteps(coordinates, (axes) =>
    axes.flatMap((place, index) => (place && point[AXES[index]] !== undefined ? { place, axis: AXES[index] } : [])),
  );
  return {
    places: moves.map(({ place }) => place),
    edits: yield* flatMapSteps(moves, ({ place, axis }) => [planner.set(place, point[axis])]),
  };
}

const setmouse: Command = {
  name: 'setmouse',
  shape: 'PATH',
  help: 'Moves something to the pointer.',
  example: 'setmouse game.player',
  takes: ['path'],
  *run(args, session, atOneMoment) {
    const path = session.paths.spell(args.path());
    args.end();
    return commit(session, yield* atOneMoment(() => toPointer(session, path)));
  },
};

const followmouse: Command = {
  name: 'followmouse',
  shape: 'PATH',
  help: 'Keeps something at the pointer, until it is run again.',
  example: 'followmouse game.player',
  takes: ['path'],
  *run(args, session, atOneMoment) {
    const path = session.paths.spell(args.path());
    args.end();
    const name = plainly(formatPath(path));
    const plan = function* (): Steps<readonly Edit[]> {
      return (yield* toPointer(session, path)).edits;
    };
    if (session.pins.all.get(name)?.text !== AT_THE_POINTER)
      return yield* startPin(session, path, { text: AT_THE_POINTER, plan }, atOneMoment);
    session.pins.remove(name);
    return `${name} no longer follows the pointer.`;
  },
};

export const MOUSE_COMMANDS = [setmouse, followmouse];
