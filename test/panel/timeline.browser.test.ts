import { usePanel } from './page.js';

const { open } = usePanel();

test('a drag restores the game, and going back to live, continuing and undoing are separate', async () => {
  const { page, slider, across, press, reaches, run } = await open();
  const state = () => page.evaluate(() => [game.time, rewind.paused, rewind.history.last]);
  await page.mouse.move(...(await across(slider, 0.9)));
  await page.mouse.down();
  await page.mouse.move(...(await across(slider, 0.3)), { steps: 3 });
  await reaches(30);
  expect(await state()).toEqual([30, true, 100]);
  await page.mouse.up();
  await press('Back to live');
  expect(await state()).toEqual([100, false, 100]);

  await page.mouse.click(...(await across(slider, 0.5)));
  await press('Continue from here');
  await run(2);
  expect(await state()).toEqual([52, false, 52]);
  await press('Undo');
  await page.waitForFunction(() => rewind.paused);
  expect(await state()).toEqual([100, true, 100]);
});

test('the buttons step, play both ways at a speed, and go to a frame', async () => {
  const { page, press, reaches, run, enter } = await open();
  await press('Step back');
  await reaches(99);
  await enter('Go to frame', '50');
  await press('Step forwards');
  await reaches(51);
  await page.getByLabel('Speed').selectOption('4');
  await press('Play backwards');
  await run(5);
  await reaches(31);
  await press('Pause');
  await press('Play');
  await run(2);
  await reaches(39);
});

test('the keyboard steps, jumps, loops, zooms and lists its shortcuts', async () => {
  const { page, reaches, run, sees } = await open();
  await page.getByRole('slider').waitFor();
  const steps = [
    ['F9', 100],
    ['ArrowLeft', 99],
    ['Shift+ArrowLeft', 89],
    ['Home', 0],
    ['PageUp', 60],
    ['i', 60],
    ['.', 61],
    ['.', 62],
    ['o', 62],
  ];
  for (const [key, frame] of steps) {
    await page.keyboard.press(key);
    await reaches(frame);
  }
  await page.keyboard.press('Space');
  expect(await page.evaluate(() => [1, 1, 1, 1].map(() => (run(1), game.time)))).toEqual([61, 62, 60, 61]);
  await page.keyboard.press('Space');
  for (let count = 0; count < 4; count++) await page.keyboard.press('+');
  await page.locator('.ruler').getByText('62', { exact: true }).waitFor();
  await page.keyboard.press('?');
  await sees('Continue from here', page.getByRole('dialog'));
  await page.keyboard.press('Escape');
  await page.keyboard.press('v');
  await run(1);
  await reaches(101);
});

test('the wheel zooms about the pointer, Shift marks a loop, and a hover shows the mark and the picture', async () => {
  const options = `{ preview(frame) {
    const picture = new OffscreenCanvas(4, 4);
    Object.assign(picture.getContext('2d'), { fillStyle: 'rgb(' + frame + ' 0 0)' }).fillRect(0, 0, 4, 4);
    return picture;
  } }`;
  const { page, slider, across, reaches, sees, button } = await open({ options });
  await page.locator('.mark.log').nth(1).waitFor();
  const [x, y] = await across(slider, 0.402);
  await page.mouse.move(x, y + 18);
  await sees('lost a life', page.locator('.tip'));
  expect(
    await page.locator('.tip canvas').evaluate((canvas) => canvas.getContext('2d').getImageData(9, 9, 1, 1).data[0]),
  ).toBe(40);

  await page.mouse.move(...(await across(slider, 0.5)));
  await page.mouse.wheel(0, -Math.log(5) / 0.003);
  await page.locator('.band.window').waitFor();
  await page.mouse.click(...(await across(slider, 0.25)));
  await reaches(45);
  await page.keyboard.down('Shift');
  await page.mouse.down();
  await page.mouse.move(...(await across(slider, 0.75)));
  await page.mouse.up();
  await page.keyboard.up('Shift');
  expect(await button('Loop').getAttribute('aria-pressed')).toBe('true');
  await button('Play').click();
  expect(await page.evaluate(() => [10, 1].map((ticks) => (run(ticks), game.time)))).toEqual([55, 45]);
});

test('a condition is found, refused with its reason, or made a breakpoint', async () => {
  const { page, enter, reaches, sees, press, run } = await open();
  const finds = (frame) => reaches(frame).then(() => sees(`Frame ${frame}: game.time`));
  await enter('Find a frame', 'game.time % 30 == 1');
  await finds(1);
  await press('Next match');
  await finds(31);
  await press('Previous match');
  await finds(1);
  await enter('Find a frame', 'game.life < 1');
  await sees('game has time, lives', page.getByRole('alert'));
  await enter('Find a frame', 'game.lives < 1');
  await sees('No frame from 0 to 100');

  await press('Break when this becomes true');
  await press('Back to live');
  await run(100);
  await reaches(120);
  await sees('Paused by a breakpoint: game.lives < 1');
  expect(await page.locator('.mark.breakpoint').count()).toBe(1);
  await press('Remove the breakpoint game.lives < 1');
  await page.getByRole('list', { name: 'Breakpoints' }).waitFor({ state: 'detached' });
});
