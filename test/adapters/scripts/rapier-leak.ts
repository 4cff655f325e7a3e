// Prints by how many bytes Rapier's WASM memory grows over 10,000 scrubs. It never yields, so no finalizer helps.
import RAPIER from '@dimforge/rapier3d-compat';
import { rapierGame } from '../games/rapier.js';
import { start } from '../scenario.js';

let memory: WebAssembly.Memory;
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (bytes, imports) => {
  const result = await instantiate(bytes, imports);
  // Node instantiates an HTTP parser of its own, from a compiled module.
  memory = result.instance?.exports.memory ?? memory;
  return result;
};
await RAPIER.init();

const { rewind, game, run } = start((rewind) => rapierGame(RAPIER, rewind));
run(40);

function growthOver(count: number, restore: (index: number) => void): number {
  const before = memory.buffer.byteLength;
  for (let index = 0; index < count; index++) restore(index);
  return memory.buffer.byteLength - before;
}

const scrub = (index: number) => rewind.seek(index % 41);
growthOver(200, scrub);
const adapter = growthOver(10_000, scrub);
const snapshot = game.world.takeSnapshot();
const engine = growthOver(10_000, () => RAPIER.World.restoreSnapshot(snapshot).free());
console.log(JSON.stringify({ adapter, engine }));
