import { useBrowser } from '../support/browser.js';
import { advance } from '../support/held-time.js';
import { expectReplayToMatch, openPage } from './pages.js';

const browser = useBrowser();

const BODY = '<canvas width="40" height="40"></canvas><p id="over" hidden>Game over</p><b class="hud">0</b>';
const looping = (step) => `var fuel = 6; function lap() { fuel--; ${step}; requestAnimationFrame(lap); } lap();`;

/** Plays twelve frames. */
async function play(game, options = '', roots = '') {
  const attach = `const rewind = Tickback.attach({ ${roots} }, { globals: true, ${options} });`;
  const page = await openPage(browser, `${BODY}<script>${game}</script><script>${attach}</script>`, { holdTime: true });
  const warnings = [];
  page.on('console', (message) => message.text().startsWith('tickback') && warnings.push(message.text()));
  await advance(page, 12);
  const warningsOf = async (script) => (await page.evaluate(script), warnings.splice(0));
  return { page, warningsOf };
}

test('a plain canvas game with global state gets no warning', async () => {
  const game = `const canvas = document.querySelector('canvas'), pen = canvas.getContext('2d');
    let ship = { x: 0 }, shots = 0;
    onkeydown = () => shots++;
    setInterval(() => ship.x++, 30);
    ${looping(`canvas.width = 40; pen.fillRect(ship.x, 0, 5, 5); document.title = fuel; over.textContent = 'Game over'`)}`;
  const { page, warningsOf } = await play(game);
  await page.keyboard.press('a');
  await advance(page, 2);
  expect(await warningsOf('rewind.seek(0); rewind.seek(4); rewind.resume()')).toEqual([]);
  await advance(page, 3);
  await expectReplayToMatch(page);
  expect(await warningsOf('rewind.resume()')).toEqual([]);
});

/** As Vue marks the element that it renders into. */
const VUE = 'for (const element of [over, document.querySelector(".hud")]) element.__vue_app__ = {};';

test("a seek names another library's elements that show a later frame, and so does the resume", async () => {
  const { warningsOf } = await play(VUE + looping('if (fuel === 0) over.hidden = false'));
  expect(await warningsOf('rewind.seek(5)')).toEqual([]);
  expect(await warningsOf('rewind.seek(4)')).toEqual([expect.stringMatching(/Elements .*: p#over\. .*draw/)]);
  expect(await warningsOf('rewind.resume()')).toEqual([expect.stringMatching(/from frame 4 [^]*p#over/)]);
});

test('with a draw, only those that it leaves alone are named', async () => {
  const game = `function show() { document.querySelector('.hud').textContent = fuel; }
    ${VUE} ${looping('show(); if (fuel === 0) over.hidden = false')}`;
  const { warningsOf } = await play(game, 'draw: show');
  expect(await warningsOf('rewind.seek(2); rewind.resume()')).toEqual([expect.stringMatching(/\(1\): p#over\. /)]);
});

test('what a draw writes is undone, and an edit made before it is kept', async () => {
  const game = `var needle = { angle: 0, trail: [] }, draws = 0;
    function paint() { draws++; needle.trail.push((needle.angle += 2)); needle.isDrawn = true; }
    ${looping('paint(); delete needle.isDrawn')}`;
  const { page } = await play(game, 'draw: paint');
  const LOOK = `[{ needle, draws }, { needle: rewind.history.get('needle', 5), draws: 6 }]`;
  const [live, recorded] = await page.evaluate(`rewind.seek(5); ${LOOK}`);
  expect(live).toEqual(recorded);

  await page.keyboard.press('Backquote');
  await page.getByRole('combobox', { name: 'Console' }).fill('needle.angle = 100');
  await page.keyboard.press('Enter');
  await page.locator('.console-answer').waitFor();
  await advance(page, 1);
  expect(await page.evaluate('[needle.angle, draws]')).toEqual([100, 6]);
});

test.each([
  ['a constructor', 'function Pond() {} Pond.shared = { fish: 0 };', ''],
  ['a constructor that is named as a root', 'function Pond() {} Pond.shared = { fish: 0 };', 'Pond'],
  ['a plain function', 'function pond() {} pond.shared = { fish: 0 }; const Pond = { __proto__: pond };', ''],
  ['a class', 'class Pond { static shared = { fish: 0 } }', ''],
  ['a class in a constant, which gets its field later', 'const Pond = class {};', ''],
])('the static fields of %s are rewound', async (_, declaration, roots) => {
  const { page } = await play(
    `${declaration} ${looping('if (fuel < 3) (Pond.shared ??= { fish: 0 }).fish++')}`,
    '',
    roots,
  );
  expect(await page.evaluate('[Pond.shared.fish, (rewind.seek(6), Pond.shared.fish)]')).toEqual([10, 4]);
});
