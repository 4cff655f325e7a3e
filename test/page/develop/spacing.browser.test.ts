import { useBrowser } from '../../support/browser.js';
import { until } from '../../support/until.js';
import { useSites } from '../site.js';
import { filesOf } from '../small-game.js';

const browser = useBrowser();
const serve = useSites();

const COST = `Tickback.rewind[Symbol.for('tickback.parts')].recordingCost()`;
const SLOW = `Tickback.rewind.bind('slow', () => new Float64Array(3e4).map((_, at) => Math.sin(at)).sort().length, () => {});`;

/** A game whose state is slow to read, so that tickback would rather skip frames. */
async function openWith(declaration, statement) {
  const files = filesOf([['function update() {', `${SLOW} ${declaration} function update() { ${statement}`]], {
    tag: '',
  });
  const site = await serve(files, { launch: { mode: 'develop' } });
  return browser.open(site.url);
}

test('a game that a generator steers keeps the state of every frame', async () => {
  const page = await openWith(
    'const steps = (function* () { for (let step = 0; ; step++) yield step; })(); let step;',
    'step = steps.next().value;',
  );
  await until(() => page.evaluate(`${COST}.cause === 'hidden state'`));
  const from = await page.evaluate('frame');
  await until(() => page.evaluate(`frame > ${from} + 70`));
  await page.evaluate('Tickback.rewind.pause()');
  expect(await page.evaluate('Tickback.rewind.history.withoutState()')).toEqual([]);
  expect(await page.evaluate(`Tickback.rewind.seek(${from + 5}), step`)).toBe(from + 4);
});

test('a variable of code that is not rewritten does not stop it from skipping frames', async () => {
  const page = await openWith(`const count = new Function('let calls = 0; return () => ++calls')();`, 'count();');
  await until(() => page.evaluate(`${COST}.stateEvery > 1`));
  const from = await page.evaluate('frame');
  await until(() => page.evaluate(`frame > ${from} + 70`));
  expect((await page.evaluate(COST)).cause).toBeUndefined();
  const found = `Tickback.rewind.pause(), Tickback.rewind[Symbol.for('tickback.parts')].blindSpots.findInNewest()`;
  expect(await page.evaluate(found)).toMatchObject([{ subject: 'calls' }]);
});
