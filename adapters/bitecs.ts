import { type Rewind, TickbackError } from 'tickback';
import { BufferedSet, openBufferedSets } from './bitecs/buffered-set.js';
import { contextOf, storesOf } from './bitecs/context.js';
import { type Components, fillEntityTable, fillQueryTable } from './bitecs/tables.js';
import { wrongArgument } from './shared/checks.js';

const RESERVED = ['entities', 'queries', 'world', 'alive'];

/**
 * Rewinds a bitecs world. `NAME.Position.x.3` is a field of entity 3. Returns a function that untracks it.
 *
 * @param components Every component and relation that holds data, by name. Default: `world.components`.
 */
export function trackBitecs(rewind: Rewind, name: string, world: object, components?: Components): () => void {
  const context = contextOf(world);
  const named = checkComponents(components ?? Reflect.get(world, 'components'));
  const entries = Object.entries(named);
  const names = new Map(entries.map(([key, component]) => [component, key]));
  const stores = Object.fromEntries(entries.map(([key, component]) => [key, storesOf(component)]));
  const state = { ...stores, entities: {}, queries: [], world };

  function sample(): typeof state {
    openBufferedSets(context);
    fillEntityTable(state.entities, context, named);
    fillQueryTable(state.queries, context, names);
    return state;
  }

  rewind.bind(name, sample, () => undefined, { names: { 'bitecs.BufferedSet': BufferedSet } });
  return (): void => rewind.untrack(name);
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
