// A page's listeners and timers run between its frames, and must still be found when a stretch runs again.
import { useBrowser } from '../support/browser.js';
import { advance } from '../support/held-time.js';
import { expectReplayToMatch, openGame } from './pages.js';

const browser = useBrowser();

const GAME = `var game = { laps: 0, x: 0, presses: 0, beats: 0, sparks: [] };
  const pen = document.querySelector('canvas').getContext('2d');
  addEventListener('keydown', () => { game.presses++; game.sparks.push({ life: 5, x: Math.random() }); });
  setInterval(() => game.beats++, 50);
  function lap() {
    game.laps++;
    game.x += game.presses + game.beats * Math.random();
    game.sparks = game.sparks.filter((spark) => --spark.life > 0);
    pen.fillRect(game.x % 100, game.laps, 2, 2);
    requestAnimationFrame(lap);
  }
  requestAnimationFrame(lap);`;

async function play(attach = '') {
  const page = await openGame(browser, GAME, {
    body: '<canvas></canvas>',
    attach: `stateEvery: 10, ${attach}`,
    holdTime: true,
  });
  await page.evaluate(`{ const looks = window[Symbol.for('looks')] = [];
    rewind.frame$.subscribe(({ frame, cause }) => cause === 'record' && (looks[frame] = JSON.stringify(game))); }`);
  for (let round = 0; round < 6; round++) {
    await advance(page, 7);
    await page.keyboard.press('a');
  }
  return page;
}

const wrongFrames = (page) =>
  page.evaluate(
    `window[Symbol.for('looks')].flatMap((look, frame) => (rewind.seek(frame), JSON.stringify(game) === look ? [] : frame))`,
  );

test('every frame is shown as it was, also after a pause that comes between a key and its frame', async () => {
  const page = await play();
  await page.evaluate('rewind.pause()');
  expect(await page.evaluate('rewind.history.withoutState().length')).toBeGreaterThan(3);
  expect(await page.evaluate(`rewind.history.get('game.presses')`)).toBe(6);
  expect(await wrongFrames(page)).toEqual([]);
  await expectReplayToMatch(page);

  await page.evaluate(`rewind.seek(24); rewind.resume(); window[Symbol.for('looks')].length = 25`);
  await advance(page, 15);
  await page.evaluate('rewind.pause()');
  expect([await page.evaluate('rewind.frame > 35'), await wrongFrames(page)]).toEqual([true, []]);
});

test.each([
  ['a message', `new Promise((done) => { onmessage = () => done(game.presses += 10); postMessage(0); })`],
  ['a download', `fetch('data:,10').then((answer) => answer.text()).then((text) => { game.presses += +text; })`],
])('what %s writes between two frames loses no frame', async (_, code) => {
  const page = await play();
  // The first comes between a key and its frame.
  for (let round = 0; round < 2; round++) {
    await page.evaluate(code);
    await advance(page, 14);
  }
  await page.evaluate('rewind.pause()');
  expect(await page.evaluate('[game.presses, rewind.history.withoutState().length > 5]')).toEqual([26, true]);
  expect(await wrongFrames(page)).toEqual([]);
});

test('the panel shows the cost, reaches a frame without state, and fills in a graph', async () => {
  const page = await play('panel: true');
  await page.getByRole('tab', { name: 'Memory' }).click();
  await page.getByText('State is stored for one frame in 10').waitFor();
  await page.evaluate('rewind.seek(14)');
  await page.getByText('Run again, checked at frame 20').waitFor();
  await page.getByRole('tab', { name: 'Graphs' }).click();
  await page.getByLabel('Add a graph', { exact: true }).fill('game.x');
  await page.keyboard.press('Enter');
  await page.getByText('so a spike may be missing').waitFor();
  await page.getByRole('button', { name: 'Fill them in' }).click();
  await page.getByText('so a spike may be missing').waitFor({ state: 'detached' });
  expect([await page.evaluate('rewind.frame'), await wrongFrames(page)]).toEqual([14, []]);
});
