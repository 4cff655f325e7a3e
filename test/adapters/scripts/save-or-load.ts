// Usage: save FOLDER, or load FOLDER. Prints by engine what its game showed in frames 46 to 120, as JSON.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { storeGame } from '../games/observables.js';
import { gsapGame } from '../games/gsap.js';
import { type Rapier, rapierGame } from '../games/rapier.js';
import { type Setup, start } from '../scenario.js';
import { mobxKit, valtioKit, vueKit } from '../stores/kits.js';

async function rapier(name: string): Promise<Setup> {
  const RAPIER: Rapier = (await import(name)).default;
  await RAPIER.init();
  return (rewind) => rapierGame(RAPIER, rewind);
}

const storeOf = (kit) => (rewind) => storeGame(kit, rewind);

const SETUPS: Record<string, () => Promise<Setup>> = {
  matter: async () => (await import('../games/matter.js')).matterGame,
  planck: async () => (await import('../games/planck.js')).planckGame,
  rapier2d: () => rapier('@dimforge/rapier2d-compat'),
  rapier3d: () => rapier('@dimforge/rapier3d-compat'),
  'rapier3d-0.12': () => rapier('rapier3d-0.12'),
  vue: async () => storeOf(vueKit(await import('vue'), (await import('tickback/adapters/vue')).trackVue)),
  mobx: async () => storeOf(mobxKit(await import('mobx'), (await import('tickback/adapters/mobx')).trackMobx)),
  async valtio() {
    const { trackValtio } = await import('tickback/adapters/valtio');
    return storeOf(valtioKit(await import('valtio/vanilla'), await import('valtio/vanilla/utils'), trackValtio));
  },
  async gsap() {
    const { gsap } = await import('gsap');
    return (rewind) => gsapGame(gsap, rewind);
  },
};

function save(setup: Setup, file: string) {
  const { rewind, run } = start(setup);
  const early = run(75).slice(45);
  writeFileSync(file, rewind.save());
  return [...early, ...run(45)];
}

/** No tick has run here, so a world has no contact and no joint that the file's could be matched with. */
function load(setup: Setup, file: string) {
  const { rewind, run } = start(setup);
  rewind.load(readFileSync(file));
  const replay = rewind.replay();
  rewind.resume();
  const fromEnd = run(45);
  rewind.seek(45);
  rewind.resume();
  return { replay, fromEnd, fromMiddle: run(75) };
}

const [mode, folder] = process.argv.slice(2);
const results: Record<string, unknown> = {};
for (const [engine, prepare] of Object.entries(SETUPS))
  results[engine] = (mode === 'save' ? save : load)(await prepare(), join(folder, engine));
console.log(JSON.stringify(results));
