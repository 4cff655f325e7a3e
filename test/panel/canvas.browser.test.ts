import { panelCatchesUp } from '../support/browser.js';
import { advance } from '../support/held-time.js';
import { DASH_GAP, FUTURE, GREEN, overlayOf, PAST, untilPainted } from './over-canvas.js';
import { helpersFor, usePanel } from './page.js';

const { browser, open } = usePanel();

/** Each orc moves one to the right in each frame. A unit of the world is two pixels of the canvas and four of the page. */
const CANVAS = `
  const canvas = Object.assign(document.createElement('canvas'), { width: 400, height: 150 });
  canvas.style.cssText = 'position: absolute; left: 17px; top: 7px; width: 800px; height: 300px; border: 3px solid';
  document.body.append(canvas);
  const camera = { x: 0 };
  game.orcs.forEach((orc, index) => (orc.pos.y = 20 + index * 20));
  rewind.beforeUpdate(() => rewind.draw('reach', { type: 'box', at: [game.time + 1, 20], size: [10, 6], color: '#0f0' }));
  Object.assign(window, { camera });
`;
const PROJECTION = 'rewind.setProjection(({ x, y }) => ({ x: (x - camera.x) * 2, y: y * 2 }));';
const onPage = (x, y) => ({ x: 20 + x * 4, y: 10 + y * 4 });

async function pausedAt(frame, before = CANVAS + PROJECTION) {
  const panel = await open({ before });
  await panel.enter('Go to frame', String(frame));
  await panel.reaches(frame);
  return panel;
}

test('debug shapes follow the frame and the camera, and a layer is switched by mouse and by keyboard', async () => {
  const { page, press } = await pausedAt(50);
  await untilPainted(page, GREEN, { ...onPage(50, 20), left: onPage(45, 0).x, top: onPage(0, 17).y });
  await page.keyboard.press('Shift+ArrowLeft');
  await untilPainted(page, GREEN, onPage(40, 20));
  await page.evaluate('camera.x = 15');
  await untilPainted(page, GREEN, onPage(25, 20));

  await page.getByRole('checkbox', { name: 'reach' }).click();
  await untilPainted(page, GREEN, null);
  await page.keyboard.press('Space');
  await untilPainted(page, GREEN, onPage(25, 20));
  await press('Back to live');
  await overlayOf(page).waitFor({ state: 'detached' });
});

test('a click in a pause selects an entity, whose trail goes from its birth to its death', async () => {
  const late = `
    let late;
    rewind.beforeUpdate(() => {
      if (game.time === 29) game.orcs.unshift((late = new Orc('Late', 70)));
      if (game.time === 70) game.orcs.shift();
    });`;
  const { page, sees, enter } = await pausedAt(50, CANVAS + PROJECTION + late);
  await page.mouse.click(onPage(21, 70).x + 5, onPage(21, 70).y);
  await page.getByRole('heading', { name: 'game.orcs.0', exact: true }).waitFor();
  await sees('"Late"');
  await untilPainted(page, PAST, { left: onPage(1, 0).x, right: onPage(21, 0).x + 8, y: onPage(0, 70).y });
  await untilPainted(page, FUTURE, { y: onPage(0, 70).y, right: onPage(41, 0).x }, DASH_GAP);

  await page.mouse.click(onPage(50, 40).x, onPage(50, 40).y);
  await page.getByRole('heading', { name: 'game.orcs.2', exact: true }).waitFor();
  await enter('Go to frame', '80');
  await page.getByRole('heading', { name: 'game.orcs.1', exact: true }).waitFor();
  await untilPainted(page, PAST, { right: onPage(80, 0).x + 8, y: onPage(0, 40).y });

  await page.mouse.click(onPage(150, 40).x, onPage(150, 40).y);
  await sees('Select a value');
  await untilPainted(page, PAST, null);
});

test('a value that is selected by keyboard gets the trail of its entity, with no future while the game runs', async () => {
  const { page, tab, run } = await open({ before: CANVAS + PROJECTION });
  await tab('Table');
  await page.locator('[data-path="game.orcs.0.hp"]').waitFor();
  await page.getByRole('grid').press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await untilPainted(page, PAST, { right: onPage(100, 0).x, y: onPage(0, 40).y });
  await run(20);
  await untilPainted(page, PAST, { right: onPage(120, 0).x });
  await untilPainted(page, FUTURE, null);
  await page.mouse.click(onPage(120, 20).x, onPage(120, 20).y);
  await run(1);
  await untilPainted(page, PAST, { right: onPage(121, 0).x, y: onPage(0, 40).y });
});

test('a file shows its shapes once it is in the game, and a missing or broken projection is named', async () => {
  const { page, sees, press, enter } = await pausedAt(50, CANVAS);
  await sees('rewind.setProjection()');
  await page.evaluate('window.undo = rewind.setProjection(() => null.x)');
  await sees('The projection threw');
  await page.evaluate(PROJECTION);
  const buffer = Buffer.from(await page.evaluate<number[]>('[...rewind.save()]'));
  await page.locator('input[type=file]').first().setInputFiles({ name: 'a.tickback', mimeType: 'x/y', buffer });
  await sees('Viewing a.tickback');
  expect(await overlayOf(page).count()).toBe(0);
  await enter('Go to frame', '30');
  await page.locator('[role=slider][aria-valuenow="30"]').waitFor();
  await press('Load into the game');
  await untilPainted(page, GREEN, onPage(30, 20));
});

test("the sandbox draws its slimes' sight and the player's probes, and a click selects the player", async () => {
  const page = await browser.openSandbox('platformer/', { holdTime: true });
  const { press } = helpersFor(page);
  await advance(page, 30);
  await panelCatchesUp(page);
  await press('Pause');
  await page.getByRole('checkbox', { name: 'slime sight' }).waitFor();
  await page.getByRole('checkbox', { name: 'player probes 3' }).waitFor();
  const { x, y, width, height } = await page.getByRole('img', { name: 'The platformer' }).boundingBox();
  const { player, world } = await page.evaluate('({ player: game.player.pos, world: game.world.camera })');
  await page.mouse.click(
    x + ((player.x - world.x) / 800 + 0.5) * width,
    y + ((player.y - 13 - world.y) / 450 + 0.5) * height,
  );
  await page.getByRole('heading', { name: 'player', exact: true }).waitFor();
  await page.getByRole('img', { name: 'a trail' }).waitFor();
});

test('a pin and a graph stay with their orc, and the pin is reported once that orc is destroyed', async () => {
  const { page, tab, run, at, press, sees } = await open();
  await tab('Table');
  await at('game.orcs.1.pos.y').click();
  await press('Graph');
  await tab('Console');
  for (const line of ['cpin game.orcs.1.pos.y 300', 'destroy game.orcs.0']) {
    await page.getByRole('combobox', { name: 'Console' }).fill(line);
    await page.keyboard.press('Enter');
  }
  await page.waitForFunction('game.orcs.length === 2');
  await run(1);
  await tab('Graphs');
  await sees(/^300$/, page.getByRole('tabpanel'));
  await page.evaluate('game.orcs.shift()');
  await run(1);
  await tab('Console');
  await sees('game.orcs.1 is gone');
  expect(await page.evaluate('game.orcs.map(({ name, pos }) => [name, pos.y])')).toEqual([['Zed', 9]]);
});
