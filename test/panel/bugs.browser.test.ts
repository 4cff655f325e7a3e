import { join } from 'node:path';
import { useBrowser } from '../support/browser.js';
import { CHECKOUT } from '../support/processes.js';
import { helpersFor } from './page.js';

const browser = useBrowser();

/** The platformer, played into one of its planted bugs. From there on, only the panel is used. */
async function playInto(bug) {
  const module = (name) => JSON.stringify(join(CHECKOUT, 'sandbox/platformer/game', name));
  const page = await browser.openScript(`
    import { createRewind } from 'tickback';
    import { mountPanel } from 'tickback/panel';
    import { createPlatformer } from ${module('index.ts')};
    import { keysThatReach } from ${module('scripts.ts')};
    const rewind = createRewind({ seed: 1 });
    const { tick } = createPlatformer(rewind, { bugs: ['${bug}'] });
    for (const keys of keysThatReach('${bug}')) tick(keys);
    mountPanel(rewind);
  `);
  return helpersFor(page);
}

test('the player who vanishes is traced to the dash', async () => {
  const { page, enter, sees } = await playInto('nan');
  await enter('Find a frame', 'NaN');
  await sees('Frame 61: NaN, at player.vel.x');
  await sees(/DASH/, page.locator('.culprit'));
});

test('one click leads to the first NaN, and two more to the writes that spread it', async () => {
  const { page, sees, press } = await playInto('nan');
  await press('Find the first NaN');
  await sees(/^dash player\.ts:\d+$/, page.locator('.why'));
  await press('All writes');
  await sees('player.vel.x', page.getByRole('option', { selected: true }));
  const spoiled = await page.getByRole('option').filter({ hasText: 'NaN' }).locator('.path').allTextContents();
  expect(spoiled).toEqual(['player.vel.x', 'player.pos.x', 'world.camera.x']);
});

test('Why on a value that the NaN has spread to leads to the dash, in three clicks', async () => {
  const { page, expand, sees, press } = await playInto('nan');
  await expand('world', 'world.camera');
  await press('Why?');
  await sees('The first NaN.');
  await sees(/DASH/, page.locator('.culprit'));
  await press('Where it spread');
  await sees(/camera\.x/, page.locator('.culprit'));
});

test('the fall through the floor is traced to the collision', async () => {
  const { page, enter, sees, press } = await playInto('floor');
  await enter('Find a frame', 'player.pos.y > 512');
  await sees(/^Frame \d+: player\.pos\.y/);
  await press('Why?');
  await sees(/collision\.ts:\d+/, page.locator('.call'));
});

test("the slime's flicker shows as a change in every frame, and is traced to its line", async () => {
  const { page, tab, at, sees, press, slider } = await playInto('flicker');
  await tab('Table');
  await page.getByLabel('Collection').selectOption('world.enemies');
  await at('world.enemies.0.state').and(page.locator('.changed')).click();
  const last = Number(await slider.getAttribute('aria-valuenow'));
  for (const back of [1, 2, 3]) {
    await press('Previous change');
    await page.locator(`[role=slider][aria-valuenow="${last - back}"]`).waitFor();
  }
  await press('Why?');
  await sees(/state = /, page.locator('.culprit'));
});
