// Usage: save ENGINE FILE, or load ENGINE FILE. Prints what the game showed in frames 46 to 120, as JSON.
import { readFileSync, writeFileSync } from 'node:fs';
import RAPIER_2D from '@dimforge/rapier2d-compat';
import RAPIER_3D from '@dimforge/rapier3d-compat';
import { matterGame } from '../games/matter.js';
import { planckGame } from '../games/planck.js';
import { type Rapier, rapierGame } from '../games/rapier.js';
import { type Setup, start } from '../scenario.js';

const [mode, engine, file] = process.argv.slice(2);
const RAPIER = engine === 'rapier2d' ? (RAPIER_2D as unknown as Rapier) : RAPIER_3D;
if (engine.startsWith('rapier')) await RAPIER.init();
const setups: Record<string, Setup> = { matter: matterGame, planck: planckGame };
const { rewind, run } = start(setups[engine] ?? ((rewind) => rapierGame(RAPIER, rewind)));

if (mode === 'save') {
  const early = run(75).slice(45);
  writeFileSync(file, rewind.save());
  console.log(JSON.stringify({ looks: [...early, ...run(45)] }));
} else {
  // No tick has run here, so the world has no contact and no joint that the file's could be matched with.
  rewind.load(readFileSync(file));
  const replay = rewind.replay();
  rewind.resume();
  const fromEnd = run(45);
  rewind.seek(45);
  rewind.resume();
  console.log(JSON.stringify({ replay, fromEnd, fromMiddle: run(75) }));
}
