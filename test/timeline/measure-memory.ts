// Run with --expose-gc: measure-memory.ts SCENARIO [WAY]. Prints what it measured as JSON.
import { setImmediate as nextTask } from 'node:timers/promises';
import { createRewind, tracked } from 'tickback';
import { WAYS_IN } from '../capture/ways-in.js';

const maxBytes = 4 * 2 ** 20;

// At the first stack that `why` takes, Node would parse this program's source map, and keep its 6 MB.
process.setSourceMapsEnabled(false);

async function bytesInUse(): Promise<number> {
  // A WeakRef holds its target until the task ends, and buffers are freed after the collection that finds them.
  for (let pass = 0; pass < 3; pass++) {
    await nextTask();
    globalThis.gc();
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** Each tick spawns and despawns, and makes a new string, a new key, a new shape, a new closure and a new `pos`. */
function startChurn(way, options = {}) {
  const rewind = createRewind({ maxBytes, maxFrames: 1e6, ...options });
  const game = WAYS_IN[way](rewind, { n: 0, pos: { x: 0 }, orcs: [], byName: new Map(), flags: {} });
  const tick = rewind.loop((message) => {
    const n = ++game.n;
    const orc = { name: `orc ${n}`, hp: tracked(n), bag: [n], onHit: () => n };
    game.pos = { x: game.pos.x + 0.1 };
    game.orcs.push(orc);
    game.byName.set(orc.name, orc);
    game.flags[`seen${n}`] = message;
    delete game.flags[`seen${n - 3}`];
    if (game.orcs.length > 5) game.byName.delete(game.orcs.shift().name);
    if (n % 10 === 0) rewind.log(`tick ${n}`, { n });
  });
  const run = (ticks) => {
    for (let count = 0; count < ticks; count++) tick(`message ${game.n}`);
  };
  return { rewind, game, run };
}

/** What `count` rounds of `action` have each added to the memory in use since `base`. */
async function growthOver(count, base, action): Promise<number[]> {
  const growth = [];
  while (growth.length < count) {
    action();
    growth.push((await bytesInUse()) - base);
  }
  return growth;
}

const SCENARIOS = {
  async churn(way) {
    const base = await bytesInUse();
    const { rewind, run } = startChurn(way);
    const growth = await growthOver(10, base, () => run(20_000));
    return { growth, maxBytes, last: rewind.history.last };
  },

  async scrub(way) {
    const { rewind, run } = startChurn(way);
    run(300);
    const scrub = (seeks) => {
      for (let count = 0; count < seeks; count++) rewind.seek((count * 97) % 300);
    };
    scrub(2000);
    return { growth: await growthOver(2, await bytesInUse(), () => scrub(5000)) };
  },

  async retakes(way) {
    const base = await bytesInUse();
    const { rewind, run } = startChurn(way);
    const retake = () => {
      run(400);
      rewind.why('game.n');
      rewind.replay({ from: rewind.frame - 20 });
      rewind.step(-100);
      rewind.resume();
    };
    return { growth: await growthOver(5, base, () => Array.from({ length: 20 }, retake)), maxBytes };
  },

  async heavy(way) {
    const base = await bytesInUse();
    const rewind = createRewind({ maxBytes });
    const game = WAYS_IN[way](rewind, { chunk: null });
    const spawn = () => {
      game.chunk = { tiles: new Uint8Array(20_000), heights: Array(1000).fill(0.5) };
      rewind.record();
    };
    return { growth: await growthOver(4, base, () => Array.from({ length: 500 }, spawn)), maxBytes };
  },

  async release(way) {
    const { rewind, game, run } = startChurn(way, { maxFrames: 100 });
    const isAlive = async (reference) => (await bytesInUse(), reference.deref() !== undefined);
    run(1);
    // The closure is the game's own object under every way in, and only its orc holds it.
    const first = new WeakRef(game.orcs[0].onHit);
    run(103);
    const inLastFrame = [rewind.history.first, await isAlive(first)];
    run(1);
    const afterEviction = [rewind.history.first, await isAlive(first)];
    const later = new WeakRef(game.orcs[0].onHit);
    run(10);
    rewind.dispose();
    return { inLastFrame, afterEviction, afterDispose: await isAlive(later) };
  },
};

const [scenario, way] = process.argv.slice(2);
console.log(JSON.stringify(await SCENARIOS[scenario](way)));
