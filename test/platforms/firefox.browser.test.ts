import { readRecording } from 'tickback';
import { bundleScript } from '../support/bundle.js';
import { inPanel, useFirefox } from '../support/firefox.js';
import { until } from '../support/until.js';
import { expectRightLines, whyScript } from './write-lines.js';

const GAME = `
  import { createRewind, tracked } from 'tickback';
  import { mountPanel } from 'tickback/panel';
  const rewind = createRewind({ seed: 1 });
  const game = rewind.track('game', {
    time: 0,
    lives: 3,
    score: tracked(0),
    sparks: Array.from({ length: 300 }, (_, id) => ({ id, x: 0 })),
    heat: new Float32Array(300),
    seen: new Map(),
  });
  function update() {
    game.time++;
    game.score.value += 10;
    for (const spark of game.sparks) game.heat[spark.id] = spark.x += rewind.random();
    if (game.time % 10 === 0) game.seen.set(game.time, game.sparks.shift());
    if (game.time % 40 === 0) game.lives -= 1;
  }
  const tick = rewind.loop(update);
  const snapshot = () => JSON.stringify({ ...game, seen: [...game.seen] });
  const snapshots = [snapshot()];
  for (let count = 0; count < 100; count++) snapshots.push((tick(), snapshot()));
  Object.assign(window, { rewind, game, snapshot, snapshots, mountPanel });`;

const firefox = useFirefox();
const open = (script) =>
  firefox.open({ 'index.html': '<!doctype html><body><script src="game.js"></script>', 'game.js': script });
const game = bundleScript(GAME, { sourcemap: 'inline' });

test('seeks and replays are exact, and a saved file loads there and opens in Node', async () => {
  const page = await open(game);
  const { wrongFrames, replay, bytes, isLoaded } = await page.evaluate(`{
    const wrongFrames = [0, 99, 37, 10, 100].filter((frame) => (rewind.seek(frame), snapshot() !== snapshots[frame]));
    const replay = rewind.replay();
    const bytes = rewind.save();
    rewind.seek(5);
    rewind.resume();
    rewind.load(bytes);
    rewind.seek(80);
    ({ wrongFrames, replay, bytes: [...bytes], isLoaded: snapshot() === snapshots[80] });
  }`);
  expect([wrongFrames, replay, isLoaded]).toEqual([[], { ok: true, frames: 100 }, true]);
  const { x } = JSON.parse(await page.evaluate('snapshots[60]')).sparks[0];
  expect(readRecording(Uint8Array.from(bytes)).get('game.sparks.0.x', 60)).toBe(x);
});

test('the panel shows the state, moves the game, and shows the source line of a write', async () => {
  const page = await open(game);
  const click = async (selector) => (await inPanel(page, selector)).click();
  await page.evaluate('void mountPanel(rewind)');
  await click('[data-path="game"]');
  await click('[data-path="game.lives"]');
  await click('[aria-label="Previous change"]');
  await until(() => page.evaluate('rewind.frame === 80'));
  expect(await page.evaluate('snapshot() === snapshots[80]')).toBe(true);
  await click('button::-p-text(Why?)');
  expect(await (await inPanel(page, '.culprit')).evaluate((line) => line.textContent)).toContain('game.lives -= 1;');
});

test('why names the line of each kind of write', async () => {
  const script = whyScript('window.answers = ', false);
  expectRightLines(script, await (await open(script)).evaluate('answers'));
});
