// A regression test made from a recording, as docs/recordings.md describes. `BUGS=nan npm test -- regression` shows it fail.
// The recording came from:
//   node scripts/run.js sandbox/platformer/headless.ts --bugs nan --reach nan --debug-log FILE
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRewind } from 'tickback';
import { parseBugs } from '../../sandbox/platformer/game/bugs.js';
import { createPlatformer, names } from '../../sandbox/platformer/game/index.js';

function expectDashToKeepThePlayer(bugs) {
  const rewind = createRewind({ names });
  const { game } = createPlatformer(rewind, { bugs });
  rewind.load(readFileSync(join(__dirname, 'recordings/dash-from-standstill.tickback')));

  expect(rewind.replay({ to: 70, compare: false })).toEqual({ ok: true, frames: 70 });
  expect(game.player.dashedAt).toBe(61);
  expect(game.player.pos.x).not.toBeNaN();
}

test('a dash from a standstill keeps the player in the level', () => {
  expectDashToKeepThePlayer(parseBugs(process.env.BUGS ?? ''));
});

test('that test fails with the planted bug on', () => {
  expect(() => expectDashToKeepThePlayer(['nan'])).toThrow(/toBeNaN/);
});
