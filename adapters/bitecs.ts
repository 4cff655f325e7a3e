import * as importedBitecs from 'bitecs';
import { type Rewind, TickbackError } from 'tickback';
import { BufferedSet, openBufferedSets } from './bitecs/buffered-set.js';
import { contextOf, storesOf } from './bitecs/context.js';
import { isLegacyWorld, LegacyWorld } from './bitecs/legacy-world.js';
import { OwnFunctions } from './bitecs/own-functions.js';
import { followsItsArrays } from './bitecs/probe.js';
import { type Components, fillEntityTable, fillQueryTable, type WorldReader, type WorldView } from './bitecs/tables.js';
import { wrongArgument } from './shared/checks.js';
import { addCompanions } from './shared/companion.js';
import { type LibraryAndOptions, splitArguments } from './shared/library-argument.js';
import { mergeOptions } from './shared/options.js';
import { passes } from './shared/probe.js';
import { BITECS_VERSIONS } from './shared/ranges.js';
import { checkVersion, isRecording } from './shared/versions.js';

const RESERVED = ['entities', 'queries', 'world', 'alive'];

/** The library, of either version. */
interface Bitecs {
  readonly addEntity: unknown;
}

/**
 * Rewinds a bitecs world. `NAME.Position.x.3` is a field of entity 3. Returns a function that untracks it.
 *
 * @param components Every component and relation that holds data, by name. Default: `world.components`.
 * @param rest The game's own copy of bitecs 0.3, if that is not what `import 'bitecs'` gives, and a root's options.
 */
export function trackBitecs(
  rewind: Rewind,
  name: string,
  world: object,
  components?: Components,
  ...rest: LibraryAndOptions<Bitecs>
): () => void {
  if (!isRecording(rewind)) return (): void => {};
  const [bitecs, options] = splitArguments<Bitecs>(rest, 'addEntity', importedBitecs);
  const legacy = isLegacyWorld(world) ? new LegacyWorld(rewind, world, bitecs) : undefined;
  const reader = legacy ?? readerOf(rewind, world);
  const named = checkComponents(components ?? Reflect.get(world, 'components'));
  const entries = Object.entries(named);
  const names = new Map(entries.map(([key, component]) => [component, key]));
  const stores = Object.fromEntries(entries.map(([key, component]) => [key, reader.storesOf(component)]));
  const state = { ...stores, entities: {}, queries: [], world };

  function sample(): typeof state {
    const view = reader.read();
    fillEntityTable(state.entities, view, named);
    fillQueryTable(state.queries, view, names);
    return state;
  }

  rewind.bind(name, sample, () => undefined, mergeOptions('trackBitecs', reader.options, options));
  return addCompanions(rewind, name, legacy ? { Ids: (root) => legacy.bindIds(root) } : {});
}

/** For a world of bitecs 0.4. */
function readerOf(rewind: Rewind, world: object): WorldReader {
  const context = contextOf(rewind, world);
  // If the import is bitecs 0.3, this world is another copy's, which cannot be tried.
  const isOpen = 'defineComponent' in importedBitecs || passes(BITECS_VERSIONS, () => followsItsArrays(importedBitecs));
  checkVersion(rewind, BITECS_VERSIONS, { missing: !isOpen && "queries that follow a world's arrays" });
  const own = new OwnFunctions();
  return {
    options: {
      claims: (value) => value === context,
      harmless: (value) => own.has(value),
      names: { 'bitecs.BufferedSet': BufferedSet },
    },
    storesOf,
    read(): WorldView {
      openBufferedSets(context);
      own.learnFrom(context);
      return context;
    },
  };
}

function checkComponents(components: unknown): Components {
  const isObject = (value: unknown): value is object => Object(value) === value;
  if (!isObject(components) || Array.isArray(components) || !Object.values(components).every(isObject))
    throw wrongArgument('trackBitecs', 'the components by name as the fourth argument: { Position, Velocity }');
  const taken = RESERVED.find((name) => Object.hasOwn(components, name));
  if (taken) {
    const message = `trackBitecs uses the name "${taken}" itself. Give that component another name in the fourth argument.`;
    throw new TickbackError('NAME_TAKEN', message);
  }
  return components as Components;
}
