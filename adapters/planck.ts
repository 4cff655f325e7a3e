import * as importedPlanck from 'planck';
import type { Rewind } from 'tickback';
import { namesOf, type PlanckModule } from './planck/names.js';
import { stopRecycling } from './planck/pools.js';
import { anotherCopy, has, unsupportedVersion, wrongArgument } from './shared/checks.js';

const POOL = 'm_broadPhase.m_tree.stackPool';
/** A ray cast or a query writes these, and none outlives the call. */
const TREE_SCRATCH = new Set<PropertyKey>(['inputPool', 'stackPool', 'iteratorPool']);

/**
 * Rewinds a planck world. `NAME.bodies.3.m_xf.p.y` is the height of a body. Returns a function that untracks it.
 *
 * @param planck The game's own copy of the library, if that is not what `import 'planck'` gives.
 */
export function trackPlanck(
  rewind: Rewind,
  name: string,
  world: importedPlanck.World,
  planck: PlanckModule = importedPlanck,
): () => void {
  if (!has(world, 'function', 'getBodyList', 'step')) throw wrongArgument('trackPlanck', 'a planck World');
  if (!has(planck, 'function', 'World') || !(world instanceof planck.World)) throw anotherCopy('trackPlanck', 'planck');
  if (!has(world, 'function', `${POOL}.release`) || !has(world, 'object', `${POOL}._list`))
    throw unsupportedVersion('trackPlanck', `world.${POOL}`, 'planck 1.4');
  const broadPhase = Reflect.get(world, 'm_broadPhase') as { m_tree: { stackPool: object } };
  const state = { bodies: [] as importedPlanck.Body[], world };

  // Only a rewind that records calls this, so with recording off planck is left as it is.
  function sample(): typeof state {
    stopRecycling(broadPhase.m_tree.stackPool);
    // planck links its bodies newest first. A list gives them short paths, which a spawn does not shift.
    let index = (state.bodies.length = world.getBodyCount());
    for (let body = world.getBodyList(); body; body = body.getNext()) state.bodies[--index] = body;
    return state;
  }

  rewind.bind(name, sample, () => undefined, {
    // `m_callback` is a closure that each step makes anew before it uses it.
    ignore: (owner, key) =>
      owner === broadPhase ? key === 'm_callback' : owner === broadPhase.m_tree && TREE_SCRATCH.has(key),
    claims: (value) => value === broadPhase,
    names: namesOf(planck),
  });
  return (): void => rewind.untrack(name);
}
