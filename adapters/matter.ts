import ImportedMatter from 'matter-js';
import type { Rewind, TrackOptions } from 'tickback';
import { anotherCopy, has, wrongArgument } from './shared/checks.js';
import { addCompanions } from './shared/companion.js';
import { type LibraryAndOptions, splitArguments } from './shared/library-argument.js';
import { mergeOptions } from './shared/options.js';
import { MATTER_VERSIONS } from './shared/ranges.js';
import { checkVersion, isRecording } from './shared/versions.js';

/** What Matter keeps on its modules and not in an engine: the next id, the random seed, and the next collision filters. */
const COUNTERS = [
  ['Common', '_nextId'],
  ['Common', '_seed'],
  ['Body', '_nextCollidingGroupId'],
  ['Body', '_nextNonCollidingGroupId'],
  ['Body', '_nextCategory'],
] as const;

type Modules = Pick<typeof ImportedMatter, 'Common' | 'Body'>;

/**
 * Rewinds a matter-js engine. `NAME.world.bodies.3.position.y` is the height of a body. Returns a function that untracks it.
 *
 * @param rest The game's own copy of the library, if that is not what `import 'matter-js'` gives, and a root's options.
 */
export function trackMatter(
  rewind: Rewind,
  name: string,
  engine: ImportedMatter.Engine,
  ...rest: LibraryAndOptions<Modules>
): () => void {
  if (!isRecording(rewind)) return (): void => {};
  const [Matter, options] = splitArguments<Modules>(rest, 'Common', ImportedMatter);
  if (!has(engine, 'object', 'world.bodies', 'pairs', 'timing')) throw wrongArgument('trackMatter', 'a Matter engine');
  const missing = COUNTERS.map((path) => path.join('.')).find((path) => !has(Matter, 'number', path));
  checkVersion(rewind, MATTER_VERSIONS, {
    version: Reflect.get(Matter, 'version'),
    missing: missing && `Matter.${missing}`,
  });
  // Making an engine takes an id.
  if (Reflect.get(Matter.Common, '_nextId') === 0) throw anotherCopy('trackMatter', 'matter-js');

  const own: TrackOptions = {
    // How long the last update took by the wall clock, which no replay could repeat.
    ignore: (owner, key) => key === 'lastElapsed' && owner === engine.timing,
    claims: (value) => value === engine.timing,
  };
  rewind.track(name, engine, mergeOptions('trackMatter', own, options));
  return addCompanions(rewind, name, {
    Counters: (root) =>
      rewind.bind(
        root,
        () => COUNTERS.map(([module, key]): unknown => Reflect.get(Matter[module], key)),
        (values) => COUNTERS.forEach(([module, key], index) => Reflect.set(Matter[module], key, values[index])),
        { copy: true },
      ),
  });
}
