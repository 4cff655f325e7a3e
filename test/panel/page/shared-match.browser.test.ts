import { hasComponent, query } from 'bitecs';
import { createRewind, readRecording } from 'tickback';
import { inspectionOf } from '../../../sandbox/arena/inspection.js';
import { createMatch } from '../../../sandbox/arena/match.js';
import { orcGame, serve } from '../../node/server/support.js';
import { bytesOf, useBrowser } from '../../support/browser.js';
import { until } from '../../support/until.js';
import { helpersFor } from '../page.js';

// The source bundles its page at each request, which takes seconds.
jest.mock('../../../lib/node/server/page-script.js', () => {
  let script;
  return { pageScript: () => (script ??= jest.requireActual('../../../lib/node/server/page-script.js').pageScript()) };
});

const browser = useBrowser();

/** The match runs in this process, and ticks only when it is told to. */
async function watched(rewind, options?) {
  const server = await serve();
  const unlist = server.add('a', rewind, options);
  const page = await browser.open(`${server.url}#match=a`);
  pages.push(page);
  const helpers = helpersFor(page);
  const isAt = (frame) => page.locator(`[role=slider][aria-valuenow="${frame}"]`).waitFor();
  const goTo = (frame) => helpers.enter('Go to frame', String(frame)).then(() => isAt(frame));
  await isAt(rewind.frame);
  return { ...helpers, server, unlist, isAt, goTo };
}
const pages = [];
const check = (name, body) =>
  it(name, async () => {
    await body();
    // Before the server closes, which a page would report.
    await Promise.all(pages.splice(0).map((page) => page.close()));
  });

function arenaAt(frames) {
  const match = createMatch(1);
  for (let count = 0; count < frames; count++) match.tick();
  return match;
}

async function spotUnder(page, text) {
  for (let count = 0; count < 3; count++) await page.evaluate(() => new Promise(requestAnimationFrame));
  const { x, y, width, height } = await page.locator('.labels span', { hasText: text }).boundingBox();
  return [x + width / 2, y + height + 8];
}

check("a shot has its own trail and components beside the world, and a download looks like the server's", async () => {
  const { arena, rewind } = arenaAt(600);
  const isShot = (id) => rewind.history.series(`ecs.entities.Shot.${id}`);
  const [shot] = query(arena, [arena.components.Shot]);
  const { page, tab, press, sees, goTo } = await watched(rewind, inspectionOf(arena));
  await tab('World');
  await press('Table');
  await page.getByLabel('Collection').selectOption('ecs.Shot');
  await page.locator(`[data-path^="ecs.Shot."][data-path$=".${shot}"]`).first().click();
  const label = await page.getByRole('img', { name: 'with a trail' }).getAttribute('aria-label');
  const [born, last] = /from frame (\d+) to (\d+)/.exec(label).slice(1).map(Number);
  expect([last, isShot(shot).slice(born).every(Boolean), isShot(shot).slice(360, born).some(Boolean)]).toEqual([
    600,
    true,
    true,
  ]);
  const entity = page.getByRole('region', { name: `Entity ${shot}` });
  expect(await entity.locator('dt').allInnerTexts()).toEqual(['Position', 'Velocity', 'Shot']);
  await entity.getByRole('button', { name: /^x / }).first().press('Enter');
  await page.getByRole('heading', { name: `ecs.Position.x.${shot}` }).waitFor();
  expect(await page.getByRole('button', { name: 'Insert a row' }).count()).toBe(0);

  await page.getByLabel('Collection').selectOption('ecs.Player');
  await page.getByLabel('Filter rows').fill('team == blue');
  await sees(/^3 of \d+ rows/);
  await press('Insert a row');
  await until(() => query(arena, [arena.components.Player]).length === 7);
  expect(hasComponent(arena, shot, arena.components.Shot)).toBe(true);

  await goTo(300);
  await page.getByRole('img', { name: 'The world at frame 300' }).waitFor();
  /** The direction from one player to another, whatever the size of the view, and the layers. */
  async function picture() {
    const [[x, y], [toX, toY]] = [await spotUnder(page, 'Ash'), await spotUnder(page, 'Birch')];
    return [Math.atan2(toY - y, toX - x), await page.locator('.world .layer').allInnerTexts()];
  }
  const served = await picture();
  const [download] = await Promise.all([page.waitForEvent('download'), press('Save the recording')]);
  const buffer = Buffer.from(await bytesOf(download));
  await page.locator('input[type=file]').first().setInputFiles({ name: 'a.tickback', mimeType: 'x/y', buffer });
  await sees('Viewing a.tickback');
  await goTo(300);
  await page.getByRole('img', { name: 'The world at frame 300' }).waitFor();
  expect(await picture()).toEqual([expect.closeTo(served[0], 1), served[1]]);
});

check('a click beside a thin box misses it, and a deleted orc hands no trail to the next', async () => {
  const { rewind, game, run } = orcGame();
  const orcs = (get) =>
    get('game.orcs').map(({ id, pos }, at) => ({
      type: 'point',
      at: [id * 10, pos.y],
      label: `orc ${id}`,
      path: `game.orcs.${at}`,
    }));
  const beam = [{ type: 'box', at: [10, 0], size: [40, 0.1], label: 'beam', path: 'game' }];
  const { page, tab, sees, isAt } = await watched(rewind, { world: { layers: { beam, orcs } } });
  await tab('World');
  await sees('orc 1');
  const heading = page.getByRole('heading', { name: 'game.orcs.0' });
  await page.mouse.click(...(await spotUnder(page, 'orc 0')));
  await heading.waitFor();
  const [x, y] = await spotUnder(page, 'beam');
  await page.mouse.click(x + 200, y - 4);
  await page.getByRole('heading', { name: 'game', exact: true }).waitFor();
  await page.mouse.click(x + 40, y + 40);
  await page.locator('.details h2').waitFor({ state: 'detached' });
  await page.mouse.click(...(await spotUnder(page, 'orc 0')));
  await heading.waitFor();

  game.orcs.shift();
  run(2);
  await isAt(12);
  await page.getByRole('img', { name: 'at frame 12, with a trail from frame 0 to 10' }).waitFor();
  await page.mouse.click(...(await spotUnder(page, 'orc 1')));
  await page.getByRole('img', { name: 'with a trail from frame 0 to 12' }).waitFor();
  await heading.waitFor();
});

check('rows whose keys look like numbers are deleted, by mouse and by keyboard', async () => {
  const rewind = createRewind();
  const keys = ['76561198012345680', '76561198012345679', '007', '7'];
  const { players } = rewind.track('game', { players: new Map(keys.map((key) => [key, { hp: 1 }])) });
  rewind.record();
  const { page, tab, press } = await watched(rewind, {
    entities: { 'game.players': { remove: (row) => players.delete(row) } },
  });
  await tab('Table');
  await press('Pause game');
  await page.getByRole('row', { name: '76561198012345679' }).getByRole('gridcell').click();
  await press('Delete the row');
  await page.getByRole('row', { name: '76561198012345679' }).waitFor({ state: 'detached' });
  await page.getByRole('row', { name: '007' }).getByRole('gridcell').click();
  await page.keyboard.press('Delete');
  await until(() => players.size === 2);
  expect([...players.keys()]).toEqual(['76561198012345680', '7']);
});

check('the footer is true of an edit, a replay puts the match back, and a resume takes its viewer along', async () => {
  const { rewind, game, run } = orcGame();
  const { page, tab, press, sees, at, enter, goTo, isAt } = await watched(rewind);
  await tab('Table');
  for (const [button, mood] of [
    ['Discard edits', 0],
    ['Resume game', 4],
  ]) {
    if (!rewind.paused) await press('Pause game');
    await at('game.orcs.0.mood').dblclick();
    await enter('New value of game.orcs.0.mood', '4');
    await until(() => game.orcs[0].mood === 4);
    await goTo(5);
    await sees('The game has edits at frame 10. Resume game keeps them.');
    await press(button);
    await page.getByText('The game has edits').waitFor({ state: 'detached' });
    expect(game.orcs[0].mood).toBe(mood);
    await press('Back to live');
  }

  await tab('Replay');
  await enter('Replay to frame', '6');
  await press('Replay');
  await sees('6 frames replayed exactly');
  expect([rewind.frame, rewind.paused, game.orcs[0].mood]).toEqual([10, false, 4]);

  await goTo(3);
  await press('Restore game to here');
  await press('Resume game');
  await until(() => !rewind.paused);
  run(5);
  await isAt(8);
});

check('a paused viewer is told when its frame is replaced or evicted, and keeps a match that ends', async () => {
  const rewind = createRewind({ maxFrames: 40 });
  const game = rewind.track('game', { time: 0 });
  const tick = rewind.loop(() => game.time++);
  const run = (ticks) => Array.from({ length: ticks }, () => tick());
  run(30);
  const { page, server, unlist, press, sees, goTo, isAt } = await watched(rewind);
  await goTo(20);
  rewind.seek(10);
  await sees('The game has been restored to frame 10');
  rewind.resume();
  await sees('The run that you paused at frame 20 was replaced');
  await page.getByRole('slider').press('ArrowLeft');
  await isAt(9);
  run(100);
  await sees('Frame 9 has left the history');

  await goTo(100);
  unlist();
  rewind.dispose();
  await sees('This match has ended');
  await page.getByRole('slider').press('ArrowRight');
  await isAt(101);
  const [download] = await Promise.all([page.waitForEvent('download'), press('Save the recording')]);
  expect(readRecording(await bytesOf(download)).get('game.time')).toBe(110);
  server.add('a', orcGame().rewind);
  await press('Open the new match');
  await isAt(10);
});
