import { usePanel } from './page.js';

const { open } = usePanel();
const PHONE = { viewport: { width: 375, height: 700 } };

/** Waits until nothing covers or clips an element's middle. */
const inSight = async (locator) =>
  locator.page().waitForFunction(
    (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(element.getRootNode().elementFromPoint(x + width / 2, y + height / 2));
    },
    await locator.elementHandle(),
  );

test('on a phone, every tab, the selected row and the line behind a change are in sight', async () => {
  const { page, expand, at, press } = await open(PHONE);
  await inSight(page.getByRole('tab', { name: 'Console' }));
  await expand('game', 'game.orcs');
  await page.getByRole('button', { name: 'Deselect' }).click();
  await at('game.orcs.2').click();
  await page.getByRole('complementary').waitFor();
  await inSight(at('game.orcs.2'));
  await press('Why?');
  await inSight(page.locator('.culprit'));
  expect(await page.locator('.culprit').textContent()).toContain('orc.pos.x +=');
});

test("Break is a switch that keeps the answer to why, and the console's breakpoints are listed beside its own", async () => {
  const { page, expand, press, button, tab, run } = await open();
  const chips = page.getByRole('list', { name: 'Breakpoints' }).getByRole('listitem');
  await expand('game', 'game.lives');
  await press('Why?');
  await page.locator('.culprit').waitFor();
  await press('Break');
  await button('Break').and(page.locator('[aria-pressed=true]')).waitFor();
  expect(await page.locator('.culprit').count()).toBe(1);
  await press('Break');
  await chips.waitFor({ state: 'detached' });

  await tab('Console');
  await page.locator('.console-prompt input').fill('break game.time > 125');
  await page.keyboard.press('Enter');
  await chips.getByText('game.time > 125').waitFor();
  await run(50);
  await page.getByText('Paused by a breakpoint: game.time > 125').waitFor();
  expect(await page.evaluate(() => game.time)).toBe(126);
});

test('a diff rounds two numbers only while they still read differently', async () => {
  const before = `const fine = rewind.track('fine', { far: 1 / 3, near: 1 / 3 });
    rewind.afterUpdate(() => { if (game.time === 100) Object.assign(fine, { far: 2 / 3, near: 1 / 3 + 1e-12 }); });`;
  const { page, tab } = await open({ before });
  await tab('Diff');
  const change = (path) => page.getByRole('option').filter({ hasText: path }).locator('.change').textContent();
  expect(await change('fine.far')).toBe('0.333333 → 0.666667');
  expect(await change('fine.near')).toBe(`${1 / 3} → ${1 / 3 + 1e-12}`);
});

test('the toolbar of a pause fits at every width, and on a phone so do the actions of a branch', async () => {
  const before = 'run(100); rewind.seek(50); rewind.resume();';
  const { page, press, button } = await open({ before });
  await press('Step back');
  await button('Continue from here').waitFor();
  for (const width of [1080, 940, 860, 720, 375]) {
    await page.setViewportSize({ width, height: 700 });
    const { x, width: size } = await button('Close the panel').boundingBox();
    expect([width, x + size <= width]).toEqual([width, true]);
  }
  const tabs = await page.getByRole('tablist').boundingBox();
  await page.getByRole('button', { name: 'Branch 1' }).click();
  for (const name of ['Switch to it', 'Compare', 'Delete the branch']) await inSight(button(name));
  expect(await page.getByRole('tablist').boundingBox()).toEqual(tabs);
});
