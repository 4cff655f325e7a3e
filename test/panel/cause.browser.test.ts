import { until } from '../support/until.js';
import { helpersFor, usePanel } from './page.js';

const { browser, open } = usePanel();
const textsOf = (page, part) => page.getByRole('option').locator(part).allTextContents();

/** A ball that is pushed, slowed and moved in each tick. Its `fall` is the code to fix. */
async function openBall(ticks = 30) {
  const page = await browser.openScript(`
    import { createRewind } from 'tickback';
    import { mapStack, mountPanel } from 'tickback/panel';
    const rewind = createRewind();
    const ball = rewind.track('ball', { speed: 0, x: 0, y: 0 });
    const code = { floor: Infinity, throwsAt: 25 };
    function push() { ball.speed += 4; }
    function slow() { ball.speed /= 2; }
    function fall() {
      ball.y = Math.min(ball.y + 1, code.floor);
      if (ball.y === code.throwsAt) throw new RangeError('Out of the world');
    }
    const tick = rewind.loop(() => { push(); slow(); ball.x += ball.speed; fall(); });
    try { for (let count = 0; count < ${ticks}; count++) tick(); } catch {}
    mountPanel(rewind);
    Object.assign(window, { rewind, ball, code, tick, mapStack });
  `);
  return helpersFor(page);
}

describe('Writes', () => {
  test("lists a paused tick's writes in order, and filters them by path", async () => {
    const { page, tab, sees, enter } = await openBall(1);
    await tab('Writes');
    await sees("Pause to list a tick's writes");
    await page.keyboard.press('F9');
    await sees(/^fall main\.ts:10$/);
    expect(await textsOf(page, '.path')).toEqual(['ball.speed', 'ball.speed', 'ball.x', 'ball.y']);
    expect(await textsOf(page, '.change')).toEqual(['0 → 4', '4 → 2', '0 → 2', '0 → 1']);
    await enter('Filter writes', 'Speed');
    await sees('2 of 4 writes');
    expect(await textsOf(page, '.call')).toEqual(['push main.ts:7', 'slow main.ts:8']);
    await enter('Filter writes', 'ball.sped');
    await sees('Did you mean ball.speed?', page.getByRole('alert'));
    expect(await page.evaluate(() => ball)).toEqual({ speed: 2, x: 2, y: 1 });
  });

  test('by keyboard, a write shows its line, and Enter shows its value in State', async () => {
    const { page, tab, sees, at } = await openBall(2);
    await page.keyboard.press('F9');
    await tab('Writes');
    await sees('4 writes');
    await page.getByRole('listbox').focus();
    for (const key of ['ArrowDown', 'ArrowDown']) await page.keyboard.press(key);
    await sees('speed /= 2', page.locator('.culprit'));
    await page.keyboard.press('Enter');
    await at('ball.speed').and(page.locator('[aria-selected=true]')).waitFor();
  });

  test('a file has its changes, and says why they have no order and no line', async () => {
    const { page, tab, sees } = await openBall(2);
    const buffer = Buffer.from(await page.evaluate(() => [...rewind.save()]));
    await page.locator('input[type=file]').first().setInputFiles({ name: 'a.tickback', mimeType: '', buffer });
    await sees('Load into the game');
    await tab('Writes');
    await sees("These are the frame's changes, in no order. A file cannot be run again");
    expect(await textsOf(page, '.change')).toEqual(['2 → 3', '2 → 5', '1 → 2']);
  });

  test('in a large state it finds the lines of a filtered path, and of the rest when asked', async () => {
    const before = `game.orcs = Array.from({ length: 2100 }, (_, index) => new Orc('', index));`;
    const { page, tab, sees, enter, press } = await open({ before, ticks: 2 });
    await page.keyboard.press('F9');
    await tab('Writes');
    await sees('too large to watch it all');
    await enter('Filter writes', 'orcs.2099');
    await sees('1 of 2,101 writes');
    await sees(/^update/, page.getByRole('option'));
    await enter('Filter writes', '');
    await press('Find every line');
    await sees('stay slower');
    await page.getByRole('listbox').press('End');
    await sees('orc.pos.x +=', page.locator('.culprit'));
  });
});

describe('Why', () => {
  test('goes on to the write before, in the same tick and then in earlier ones, and back', async () => {
    const { page, expand, press, sees, button } = await openBall(2);
    const shows = async (change, line) => {
      await sees(change, page.locator('.why'));
      await sees(line, page.locator('.culprit'));
    };
    await expand('ball', 'ball.speed');
    await press('Why?');
    await shows('Frame 2: 6 → 3', 'speed /= 2');
    await press('Write before');
    await shows('Frame 2: 2 → 6', 'speed += 4');
    await page.keyboard.press('Enter');
    await shows('Frame 1: 4 → 2', 'speed /= 2');
    await page.keyboard.press('Enter');
    await shows('Frame 1: 0 → 4', 'speed += 4');
    await page.keyboard.press('Enter');
    await sees('The history has no earlier write to ball.speed.');
    await button('Back').press('Enter');
    await shows('Frame 1: 4 → 2', 'speed /= 2');
  });

  test('names the edit that wrote a value', async () => {
    const { page, expand, enter, press, sees, run, at } = await open({ ticks: 3 });
    await expand('game');
    await at('game.lives').dblclick();
    await enter('New value of game.lives', '9');
    await page.waitForFunction(() => game.lives === 9);
    await run(1);
    await press('Why?');
    await sees('where the game was edited: game.lives = 9');
  });

  test("waits for the source map, and never shows a bundle's line as source", async () => {
    const { page, expand, press, sees } = await openBall(2);
    const held = [];
    await page.route('**/main.js*', (route) => void held.push(route));
    await expand('ball', 'ball.speed');
    await press('Why?');
    await sees('Finding the source line…');
    expect(await page.locator('.call').count()).toBe(0);
    await until(() => held.length > 0);
    await page.unroute('**/main.js*');
    await sees(/^slow main\.ts:8$/);
  });

  test('says so where a source map cannot be read', async () => {
    const { page, expand, press, sees } = await openBall(2);
    await page.route('**/main.js', (route) => route.fulfill({ body: '//# sourceMappingURL=file:///gone.map' }));
    await expand('ball', 'ball.speed');
    await press('Why?');
    await sees(/^slow main\.js:\d+, in a built script whose source map cannot be read$/);
  });

  test('mapStack follows a stack from the API to the source', async () => {
    const { page } = await openBall(1);
    expect(await page.evaluate(() => mapStack(rewind.writes()[0].stack))).toMatch(/^ +at push \(.*main\.ts:7:/);
  });
});

describe('Try a fix', () => {
  const cellsOf = (page, name) => page.getByRole('row', { name }).getByRole('cell').allTextContents();

  test('says that an error still occurs, and after the fix that it does not', async () => {
    const { page, tab, press, sees, enter, reaches } = await openBall();
    await tab('Replay');
    await press('Try a fix');
    await sees('It still occurs');
    expect(await cellsOf(page, 'An error')).toEqual(Array(2).fill('Frame 25: RangeError: Out of the world'));
    expect(await cellsOf(page, 'They part')).toEqual(['Nowhere up to frame 25']);

    await page.evaluate(() => (code.floor = 10));
    await enter('What went wrong', 'y > 12');
    await sees('It no longer occurs');
    expect(await cellsOf(page, 'y > 12')).toEqual(['Frame 13', 'Never']);
    expect(await cellsOf(page, 'They part')).toEqual(['Frame 11, in 1 value']);
    expect(await cellsOf(page, 'ball.y')).toEqual(['11', '10']);
    expect(await page.evaluate(() => [rewind.frame, ball.y, rewind.history.get('ball.y')])).toEqual([25, 25, 25]);

    await press('Frame 11');
    await reaches(11);
    await press('Open the new run');
    await page.keyboard.press('Enter');
    await page.waitForFunction(() => rewind.history.get('ball.y') === 10);
  });

  test('takes its condition from the last search, refuses a misspelt one, and tells a new fault from a fix', async () => {
    const { page, tab, press, sees, enter } = await openBall(20);
    await enter('Find a frame', 'ball.y > 12');
    await sees('Frame 13: ball.y > 12');
    await tab('Replay');
    await page.evaluate(() => (code.throwsAt = 5));
    await press('Try a fix');
    await sees('Something new goes wrong');
    expect(await cellsOf(page, 'ball.y > 12')).toEqual(['Frame 13', 'Not up to frame 5']);
    await enter('What went wrong', 'ball.sped > 12');
    await sees('Did you mean ball.speed?', page.getByRole('alert'));
  });
});

describe('search', () => {
  const selected = (page) => page.getByRole('treeitem', { selected: true });

  test('Find selects the member whose fields matched, and offers that where they matched different members', async () => {
    const { page, enter, sees, press } = await open();
    await enter('Find a frame', 'orcs[*o].hp > 8 and orcs[*o].pos.x == 7');
    await selected(page).and(page.locator('[data-path="game.orcs.2"]')).waitFor();
    await sees(/^Frame 7: .*, at game\.orcs\.2$/);
    await enter('Find a frame', 'orcs.*.hp < 3 and orcs.*.pos.x == 9');
    await sees('Its parts matched different members.');
    await press('Ask it of one member');
    await selected(page).and(page.locator('[data-path="game.orcs.1"]')).waitFor();
  });

  test('the State search lists the members for which a condition holds', async () => {
    const { page, enter, at, sees } = await open();
    const paths = () => page.getByRole('treeitem').evaluateAll((rows) => rows.map((row) => row.dataset.path));
    await enter('Search the state', 'hp > 2 and name != "Ugg"');
    await sees('1 result');
    await at('game.orcs.2').waitFor();
    expect(await paths()).toEqual(['game.orcs.2']);
    await enter('Search the state', 'orcs.*.hp < 6 and orcs.*.pos.y > 1');
    await at('game.orcs.0').waitFor();
    expect(await paths()).toEqual(['game.orcs.0', 'game.orcs.1']);
  });

  test('a path may leave out its root in Find, the State search and Graphs, as in the console', async () => {
    const { page, enter, sees, at, tab } = await open();
    await enter('Search the state', 'orcs.1.HP');
    await at('game.orcs.1.hp').waitFor();
    await enter('Find a frame', 'orcs.0.pos.x == 12');
    await sees('Frame 12: orcs.0.pos.x == 12, at game.orcs.0.pos.x');
    await tab('Graphs');
    await page.getByRole('tabpanel').getByRole('combobox').first().fill('orcs.0.hp');
    await page.keyboard.press('Enter');
    await sees('game.orcs.0.hp', page.getByRole('tabpanel'));
  });

  test('a misspelt breakpoint is refused with the nearest name, and one that may yet spawn is not', async () => {
    const { page, press, sees, run, reaches } = await open();
    const add = async (condition) => {
      await page.getByLabel('Find a frame', { exact: true }).fill(condition);
      await press('Break when this becomes true');
    };
    await add('game.livs < 1');
    await sees('There is no game.livs. Did you mean game.lives?', page.getByRole('alert'));
    await add('game.boss.hp < 1');
    await sees('There is no game.boss.hp now. The breakpoint waits for it.');
    await add('lives < 1');
    await sees('lives < 1');
    await run(50);
    await reaches(120);
    expect(await page.getByText('game.livs').count()).toBe(0);
  });

  test('Find NaN finds one that is already in the oldest frame', async () => {
    const { enter, sees } = await open({ before: 'game.luck = NaN;' });
    await enter('Find a frame', 'NaN');
    await sees('Frame 0: NaN, at game.luck');
  });
});
