// Writes golden files into a new folder, for a new version of the format: node scripts/run.js THIS_FILE FOLDER
// The files of a released version are never written again. The expected values come from the live game, not from a reader.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startFlightRecorder } from 'tickback/node';
import { createDungeon } from './dungeon.js';
import { createDots, createGoldenGame, plain } from './game.js';

const [folder] = process.argv.slice(2);
mkdirSync(folder);
const { rewind, game, tick } = createGoldenGame();
const recorder = startFlightRecorder(rewind, { path: join(folder, 'flight.tickback') });
const expected = {};
for (let frame = 1; frame <= 50; frame++) {
  try {
    tick({ jump: frame % 6 < 2 });
  } catch (error) {
    if (frame < 50) throw error;
  }
  if (frame % 7 === 0) recorder.flush();
  if ([11, 15, 16, 30, 41, 44, 45, 50].includes(frame)) expected[frame] = plain(game);
}
recorder.stop();
writeFileSync(join(folder, 'saved.tickback'), rewind.save());
const lines = Object.entries(expected).map(([frame, state]) => `"${frame}": ${JSON.stringify(state)}`);
writeFileSync(join(folder, 'expected.json'), `{\n${lines.join(',\n')}\n}\n`);

const dots = createDots();
for (let frame = 1; frame <= 6; frame++) dots.tick();
writeFileSync(join(folder, 'dots.tickback'), dots.rewind.save());

const dungeon = createDungeon();
const dungeonRecorder = startFlightRecorder(dungeon.rewind, { path: join(folder, 'dungeon-flight.tickback') });
for (let frame = 1; frame <= 40; frame++) {
  dungeon.tick();
  if (frame % 7 === 0) dungeonRecorder.flush();
}
dungeonRecorder.stop();
writeFileSync(join(folder, 'dungeon.tickback'), dungeon.rewind.save());
