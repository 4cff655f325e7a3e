import { bundleGlobal } from '../../scripts/global-bundle.js';
import { CHECKOUT } from '../support/processes.js';
import { until as untilTrue } from '../support/until.js';

/** Never contacted: the pages are answered from memory. */
const ADDRESS = 'http://localhost/';

/** Under a symbol, so that it does not pass for one of the game's globals. */
const KEEP_REAL_FRAMES = `window[Symbol.for('real frame')] = requestAnimationFrame.bind(window)`;

let bundle;

/** Opens a page of plain HTML that loads the global bundle first. `files` are further answers, by address. */
export async function openPage(browser, html, { files = {}, ...options } = {}) {
  const head = '<!doctype html><link rel="icon" href="data:,"><body><script src="tickback.global.js"></script>';
  const answers = {
    [ADDRESS]: { contentType: 'text/html; charset=utf-8', body: head + html },
    [`${ADDRESS}tickback.global.js`]: { body: await (bundle ??= bundleGlobal(CHECKOUT, { minify: true })) },
    ...files,
  };
  const page = await browser.open('about:blank', options);
  await page.addInitScript(KEEP_REAL_FRAMES);
  await page.route('**', (route) => route.fulfill(answers[route.request().url()] ?? { status: 404 }));
  await page.goto(ADDRESS);
  return page;
}

/** Runs `game` as a script, and then attaches to its globals. */
export function openGame(browser, game, { body = '', attach = '', ...options } = {}) {
  const call = `const rewind = Tickback.attach({}, { globals: true, panel: false, ${attach} });`;
  return openPage(browser, `${body}<script>${game}</script><script>${call}</script>`, options);
}

/** Gives the page a few of the browser's frames, in which something that must not happen would. */
export async function letFramesPass(page) {
  for (let count = 0; count < 4; count++) await page.evaluate(`new Promise(window[Symbol.for('real frame')])`);
}

/** Asks from outside. Playwright's own waiting runs on the page's timers, and so would become a part of the game. */
export function until(page, condition) {
  return untilTrue(() => page.evaluate(condition), condition);
}

/** At least so many. A test that is upset by more opens its page with `holdTime`. */
export async function playFor(page, frames) {
  await until(page, `rewind.frame >= ${(await page.evaluate('rewind.frame')) + frames}`);
}

export async function expectReplayToMatch(page) {
  const { result, frames } = await page.evaluate(
    '({ result: rewind.replay(), frames: rewind.history.last - rewind.history.first })',
  );
  expect(result).toEqual({ ok: true, frames });
  expect(frames).toBeGreaterThan(0);
}
