import * as importedPlanck from 'planck';
import type { BindOptions, Rewind } from 'tickback';
import { namesOf, type PlanckModule } from './planck/names.js';
import { stopRecycling } from './planck/pools.js';
import { keepsWorldsApart } from './planck/probe.js';
import { isSolverScratch, renewScratch } from './planck/solver-scratch.js';
import { anotherCopy, has, wrongArgument } from './shared/checks.js';
import { type LibraryAndOptions, splitArguments } from './shared/library-argument.js';
import { mergeOptions } from './shared/options.js';
import { passes } from './shared/probe.js';
import { PLANCK_VERSIONS } from './shared/ranges.js';
import { checkVersion, isRecording } from './shared/versions.js';

const POOL = 'm_broadPhase.m_tree.stackPool';
/** A ray cast or a query writes these, and none outlives the call. */
const TREE_SCRATCH = new Set<PropertyKey>(['inputPool', 'stackPool', 'iteratorPool']);

/**
 * Rewinds a planck world. `NAME.bodies.3.m_xf.p.y` is the height of a body. Returns a function that untracks it.
 *
 * @param rest The game's own copy of the library, if that is not what `import 'planck'` gives, and a root's options.
 */
export function trackPlanck(
  rewind: Rewind,
  name: string,
  world: importedPlanck.World,
  ...rest: LibraryAndOptions<PlanckModule>
): () => void {
  if (!isRecording(rewind)) return (): void => {};
  const [planck, options] = splitArguments<PlanckModule>(rest, 'World', importedPlanck);
  if (!has(world, 'function', 'getBodyList', 'step')) throw wrongArgument('trackPlanck', 'a planck World');
  if (!has(planck, 'function', 'World') || !(world instanceof planck.World)) throw anotherCopy('trackPlanck', 'planck');
  const hasPool = has(world, 'function', `${POOL}.release`) && has(world, 'object', `${POOL}._list`);
  checkVersion(rewind, PLANCK_VERSIONS, { missing: !hasPool && `world.${POOL}` });
  const isApart = passes(planck.World, () => keepsWorldsApart(planck));
  checkVersion(rewind, PLANCK_VERSIONS, { missing: !isApart && 'worlds that share no state' });
  const broadPhase = Reflect.get(world, 'm_broadPhase') as { m_tree: { stackPool: object } };
  const state = { bodies: [] as importedPlanck.Body[], world };

  function sample(): typeof state {
    stopRecycling(broadPhase.m_tree.stackPool);
    // planck links its bodies newest first. A list gives them short paths, which a spawn does not shift.
    let index = (state.bodies.length = world.getBodyCount());
    for (let body = world.getBodyList(); body; body = body.getNext()) state.bodies[--index] = body;
    return state;
  }

  const names = namesOf(planck);
  const own: BindOptions = {
    ignore(owner, key): boolean {
      if (owner instanceof planck.Contact) return isSolverScratch(key);
      // `m_callback` is a closure that each step makes anew before it uses it.
      return owner === broadPhase ? key === 'm_callback' : owner === broadPhase.m_tree && TREE_SCRATCH.has(key);
    },
    afterRestore: () => renewScratch(world, planck),
    claims: (value) => value === broadPhase,
    // The variables of planck's modules are scratch space.
    harmless: (value) => Object.values(names).includes(value),
    names,
  };
  rewind.bind(name, sample, () => undefined, mergeOptions('trackPlanck', own, options));
  // A replay also brings contacts back, where the game has stepped its world between two updates.
  const removeHook = rewind.beforeUpdate(() => rewind.replaying && renewScratch(world, planck));
  return (): void => {
    removeHook();
    rewind.untrack(name);
  };
}
