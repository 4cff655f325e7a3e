import ImportedMatter from 'matter-js';
import type { Rewind } from 'tickback';
import { anotherCopy, has, unsupportedVersion, wrongArgument } from './shared/checks.js';
import { addCompanion } from './shared/companion.js';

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
 * @param Matter The game's own copy of the library, if that is not what `import 'matter-js'` gives.
 */
export function trackMatter(
  rewind: Rewind,
  name: string,
  engine: ImportedMatter.Engine,
  Matter: Modules = ImportedMatter,
): () => void {
  if (!has(engine, 'object', 'world.bodies', 'pairs', 'timing')) throw wrongArgument('trackMatter', 'a Matter engine');
  const missing = COUNTERS.map((path) => path.join('.')).find((path) => !has(Matter, 'number', path));
  if (missing) throw unsupportedVersion('trackMatter', `Matter.${missing}`, 'matter-js 0.20');
  // Making an engine takes an id.
  if (Reflect.get(Matter.Common, '_nextId') === 0) throw anotherCopy('trackMatter', 'matter-js');

  rewind.track(name, engine, {
    // How long the last update took by the wall clock, which no replay could repeat.
    ignore: (owner, key) => key === 'lastElapsed' && owner === engine.timing,
    claims: (value) => value === engine.timing,
  });
  return addCompanion(rewind, name, 'Counters', (countersName) =>
    rewind.bind(
      countersName,
      () => COUNTERS.map(([module, key]): unknown => Reflect.get(Matter[module], key)),
      (values) => COUNTERS.forEach(([module, key], index) => Reflect.set(Matter[module], key, values[index])),
      { copy: true },
    ),
  );
}
