import { join } from 'node:path';
import { CHECKOUT } from '../support/processes.js';
import { until } from '../support/until.js';
import { usePanel } from './page.js';

const { browser, open } = usePanel();

test('a value in the tree is followed through its changes to the line that wrote it, and breaks', async () => {
  const { page, at, expand, press, reaches, sees, run } = await open();
  await expand('game', 'game.lives');
  await press('Previous change');
  await reaches(80);
  await at('game.lives').and(page.locator('.changed')).waitFor();
  await press('Previous change');
  await reaches(40);
  await press('Next change');
  await reaches(80);
  await press('Why?');
  await sees('game.lives -= 1;', page.locator('.culprit'));
  await sees(/main\.ts:\d+/);
  await press('Break');
  await press('Back to live');
  await run(50);
  await reaches(120);
});

test('the tree is searched, walked and edited by keyboard, and a bad edit is refused in place', async () => {
  const { page, at, sees } = await open();
  await at('game').waitFor();
  await page.getByRole('tree').focus();
  const selected = (path) => at(path).and(page.locator('[aria-selected=true]')).waitFor();
  for (const [key, path] of [
    ['ArrowDown', 'game'],
    ['ArrowRight', 'game'],
  ]) {
    await page.keyboard.press(key);
    await selected(path);
  }
  await at('game.time').waitFor();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await selected('game.lives');
  await page.keyboard.press('Enter');
  await page.keyboard.type('plenty');
  await page.keyboard.press('Enter');
  await sees('plenty', at('game.lives').getByRole('alert'));
  expect(await page.evaluate(() => game.lives)).toBe(1);
  await page.keyboard.press('Control+a');
  await page.keyboard.type('7');
  await page.keyboard.press('Enter');
  await page.waitForFunction(() => game.lives === 7);

  await page.keyboard.press('/');
  await page.keyboard.type('zed');
  await sees('1 result');
  expect(await at('game.orcs.2.name').textContent()).toBe('game.orcs.2.name"Zed"');
});

test('the table sorts, filters, edits, inserts and deletes, and the run still replays', async () => {
  const { page, at, tab, press, enter, sees, run, reaches } = await open();
  const orcs = () => page.evaluate(() => game.orcs.map(({ name, hp }) => name + hp));
  await tab('Table');
  await press('hp');
  await sees('Bok', page.getByRole('row').nth(1));
  await at('game.orcs.1.hp').dblclick();
  await page.getByLabel('New value of game.orcs.1.hp').waitFor();
  await page.evaluate(() => game.orcs.unshift(game.orcs.pop()));
  await run(1);
  await at('game.orcs.2.name').getByText('Bok').waitFor();
  await page.keyboard.type('44');
  await page.keyboard.press('Enter');
  expect(await orcs()).toEqual(['Zed9', 'Ugg5', 'Bok44']);
  await press('Insert a row');
  await run(1);
  await sees('4 rows');
  await enter('Filter rows', 'hp < 6');
  await sees('1 of 4 rows');
  await at('game.orcs.1.name').click();
  await page.keyboard.press('Delete');
  expect(await orcs()).toEqual(['Zed9', 'Bok44', 'Bok44']);
  await run(5);
  await reaches(107);
  await tab('Replay');
  await press('Replay');
  await sees('107 frames replayed exactly');
});

test('a list of 10,000 draws only the rows in view', async () => {
  const before = 'for (let id = 0; id < 9997; id++) game.orcs.push(new Orc("n" + id, id));';
  const { page, at, tab, expand } = await open({ before, ticks: 2 });
  await expand('game', 'game.orcs');
  await at('game.orcs.0').waitFor();
  await page.keyboard.press('End');
  await at('game.orcs.9999').waitFor();
  expect(await page.getByRole('treeitem').count()).toBeLessThan(50);
  await tab('Table');
  await at('game.orcs.0.hp').hover();
  await page.mouse.wheel(0, 22 * 5000);
  await at('game.orcs.5001.hp').click();
  expect(await page.getByRole('row').count()).toBeLessThan(50);
});

test('a graph shows a spike of one frame in thousands, and a click lands on it', async () => {
  const { page, tab, enter, across, reaches, sees } = await open({ ticks: 5000 });
  await tab('Graphs');
  await page.getByRole('group', { name: 'frameTime' }).waitFor();
  await enter('Add a graph', 'game.spoke');
  await sees('Did you mean game.spike?', page.getByRole('alert'));
  await enter('Add a graph', 'game.spike');
  const graph = page.getByRole('group', { name: 'game.spike' });
  await sees('0', graph.locator('.legend'));
  await page.getByRole('progressbar').waitFor({ state: 'detached' });
  const point = await across(graph.getByRole('img'), 85 / 5000);
  await page.mouse.move(...point);
  await sees('0 … 500', graph);
  const isDrawnAtTop = () =>
    graph.locator('canvas').evaluate((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(50, 0, 20, canvas.height / 4);
      return data.some((red, at) => at % 4 === 0 && data[at + 2] - red > 100);
    });
  await until(isDrawnAtTop);
  await page.mouse.click(...point);
  await reaches(77);
});

/** How high a graph's coloured lines reach, from 0 at the bottom of its canvas to 1 at the top. */
function topOfLines(graph) {
  return graph.locator('canvas').evaluate((canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const first = data.findIndex((red, at) => at % 4 === 0 && data[at + 3] > 100 && Math.abs(red - data[at + 2]) > 100);
    return first < 0 ? 0 : 1 - first / data.length;
  });
}

test('a graph follows its entity, shares a scale, and is overlaid with the discarded run', async () => {
  const { page, tab, enter, press, sees, run } = await open();
  await tab('Graphs');
  await enter('Add a graph', 'game.orcs.0.pos');
  const graph = page.getByRole('group', { name: 'game.orcs.0.pos' });
  const legend = graph.locator('.legend');
  await sees('x100y5', legend);
  await enter('Go to frame', '20');
  await press('Continue from here');
  await page.evaluate(() => (game.orcs.reverse(), (untracked.push = 3)));
  await run(10);
  await sees('x50y5', legend);
  await press('Overlay the discarded run');
  await sees('x, other run30', legend);
  await press('Follow the entity');
  await sees('x50y9', legend);

  await enter('Add a graph', 'game.lives');
  const lives = page.getByRole('group', { name: 'game.lives' });
  await sees('other run3');
  await press('Overlay the discarded run');
  // A slow frame would stretch the shared scale.
  await page.getByRole('group', { name: 'frameTime' }).getByRole('button', { name: 'Remove' }).click();
  const reach = (each, low, high) =>
    until(async () => {
      const top = await topOfLines(each);
      return low < top && top < high;
    }, `the lines reach between ${low} and ${high} of the graph's height`);
  // Alone, a constant lies in the middle. On a scale from 0 to x = 50, three lives are just above the margin.
  await reach(lives, 0.45, 0.55);
  await press('One scale');
  await reach(lives, 0.14, 0.2);
  await reach(graph, 0.85, 0.95);
  await press('One scale');
  await reach(lives, 0.45, 0.55);
});

test('events are filtered and seek, a diff opens its value, and memory is listed by path', async () => {
  const { page, tab, press, enter, reaches, sees, at } = await open();
  await tab('Events');
  await page.getByRole('option', { name: '$args.0.fire true' }).click();
  await reaches(10);
  await press('Inputs');
  await sees('2 events');
  await enter('Filter events', 'left: 1');
  await sees('1 event');
  await page.getByRole('listbox').press('ArrowDown');
  await reaches(80);

  await tab('Diff');
  await enter('From frame', '5');
  await page.getByRole('option', { name: 'game.lives 3 → 1' }).click();
  await at('game.lives').and(page.locator('[aria-selected=true]')).waitFor();
  await tab('Memory');
  await sees('game.orcs.*.pos.x', page.getByRole('list', { name: 'Memory by path' }));
});

test('a replay shows its first divergence, with advice and a mark', async () => {
  const options = '{ advise: ({ path }) => path && "Bind what steers " + path }';
  const { page, tab, press, enter, sees } = await open({ options });
  await page.evaluate(() => (untracked.push = 2));
  await tab('Replay');
  await enter('Replay from frame', '30');
  await press('Replay');
  await sees('Diverged at frame 31');
  expect(await page.locator('dd').allTextContents()).toEqual(['game.orcs.0.pos.x', '31', '32']);
  await sees('Bind what steers game.orcs.0.pos.x');
  await page.locator('.mark.divergence').waitFor();
  await press('Back to live');
  expect(await page.evaluate(() => [rewind.frame, game.orcs[0].pos.x])).toEqual([100, 100]);
});

test('a value read in a frame that the panel was never told of does not stay on screen', async () => {
  const { page, at, sees, reaches } = await open();
  await sees('time: 100,', at('game'));
  await page.evaluate(() => rewind.seek(50));
  await reaches(50);
  await sees('time: 50,', at('game'));
  // The status is polled by a timer, which cannot fire while these microtasks run.
  await at('game').evaluate(async (row) => {
    rewind.seek(51);
    row.querySelector('.twisty').click();
    for (let turn = 0; turn < 100; turn++) await null;
    rewind.seek(50);
  });
  await sees('50', at('game.time'));
});

test('a move away and back, while a query runs, makes it ask again', async () => {
  const page = await browser.openScript(`
    import { h, render } from 'preact';
    import { useQuery } from ${JSON.stringify(join(CHECKOUT, 'lib/panel/hooks.ts'))};
    let frame = 1;
    let release;
    const isFree = new Promise((resolve) => (release = resolve));
    const View = ({ moment }) => h('p', null, 'frame ' + useQuery(() => isFree.then(() => frame), [], moment, false).data);
    const show = (next) => render(h(View, { moment: String((frame = next)) }), document.body);
    show(1);
    show(2);
    release();
    isFree.then(() => show(1));
  `);
  await page.getByText('frame 1').waitFor();
});

test('the number keys reach every tab', async () => {
  const { page, slider } = await open();
  await slider.focus();
  const shown = [];
  for (const key of '129993') {
    await page.keyboard.press(key);
    shown.push(await page.getByRole('tab', { selected: true }).textContent());
  }
  expect(shown).toEqual(['State', 'Table', 'Memory', 'Console', 'Memory', 'Graphs']);
});
