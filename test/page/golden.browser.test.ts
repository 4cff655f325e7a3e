import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readRecording } from 'tickback';
import { useBrowser } from '../support/browser.js';
import { advance } from '../support/held-time.js';
import { CHECKOUT } from '../support/processes.js';
import { expectReplayToMatch, openPage } from './pages.js';

const browser = useBrowser();

const read = (name) => readFileSync(join(CHECKOUT, 'test/page/golden', name));
/** Saved by the first release, under held time. Never regenerate it. */
const FILE = read('format-1.tickback');

test("the first release's recording of a page opens", () => {
  const recording = readRecording(FILE);
  expect(recording.get('world.frames')).toBe(30);
  expect(recording.series('$args.0').flatMap((steps) => steps?.map(({ what }) => what) ?? [])).toEqual(
    expect.arrayContaining(['keydown KeyA', 'keydown KeyB']),
  );
});

test('it loads into its game, replays, and plays on', async () => {
  const page = await openPage(browser, `<script>${read('game.js')}</script>`, { holdTime: true });
  const warnings = [];
  page.on('console', (message) => warnings.push(message.text()));
  await advance(page, 3);
  await page.evaluate((bytes) => rewind.load(Uint8Array.from(bytes)), [...FILE]);
  expect(await page.evaluate('world')).toEqual(readRecording(FILE).get('world'));
  await expectReplayToMatch(page);

  await page.evaluate('rewind.seek(13); rewind.resume()');
  await page.keyboard.press('c');
  await advance(page, 15);
  expect(await page.evaluate('[world.frames, world.echoes.map(([code]) => code)]')).toEqual([28, ['KeyA', 'KeyC']]);
  await expectReplayToMatch(page);
  expect(warnings).toEqual([]);
});
