// Wrote the golden files of version 2, which are never written again: node scripts/run.js THIS_FILE FOLDER
// The expected values come from the live game, not from a reader.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startFlightRecorder } from 'tickback/node';
import { createGoldenGame, plain } from './game.js';

const [folder] = process.argv.slice(2);
mkdirSync(folder);
const { rewind, game, tick } = createGoldenGame({ stateEvery: 8, maxFrames: 100 });
const expected = {};
function playTo(last: number): void {
  for (let frame = game.time + 1; frame <= last; frame++) {
    tick({ jump: frame % 6 < 2 });
    if ([3, 8, 13, 19, 21, 29, 37, 43].includes(frame)) expected[frame] = plain(game);
  }
}

// Going on from a filled frame puts a part of that fill among the stored frames.
playTo(30);
rewind.seek(21);
rewind.resume();
const recorder = startFlightRecorder(rewind, { path: join(folder, 'flight.tickback') });
playTo(43);
recorder.stop();
rewind.fill({ from: 9, to: 15 });
writeFileSync(join(folder, 'saved.tickback'), rewind.save());
const lines = Object.entries(expected).map(([frame, state]) => `"${frame}": ${JSON.stringify(state)}`);
writeFileSync(join(folder, 'expected.json'), `{\n${lines.join(',\n')}\n}\n`);
