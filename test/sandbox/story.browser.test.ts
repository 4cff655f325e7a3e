import { once } from 'node:events';
import { bytesOf, useBrowser } from '../support/browser.js';
import { advance } from '../support/held-time.js';
import { startScript } from '../support/processes.js';
import { until } from '../support/until.js';

const browser = useBrowser();

test("the first page leads from a tester's crash to the crash in a game with no lines", async () => {
  const server = startScript('sandbox/start.ts', { env: { PORT: '0' } });
  try {
    const [url] = String(await once(server.stdout, 'data')).match(/http\S+/);
    const first = await browser.open(url);
    expect(await first.locator('pre').first().textContent()).toContain(`--page ${url}orchard/tester.html`);
    const linkTo = (name) => first.getByRole('link', { name, exact: true }).evaluate((link) => link.href);

    const tester = await browser.open(await linkTo("the tester's build"), { holdTime: true });
    await advance(tester, 40);
    await tester.keyboard.press('ArrowDown');
    await advance(tester, 1);
    const [download] = await Promise.all([tester.waitForEvent('download'), tester.keyboard.press('F8')]);

    const page = await browser.open(await linkTo('the orchard'));
    const file = { name: 'crash.tickback', mimeType: '', buffer: await bytesOf(download) };
    await page.locator('input[type=file]').first().setInputFiles(file);
    const banner = () => page.locator('[data-tickback=banner] p').textContent();
    await until(async () => (await banner()).startsWith('Paused'));
    expect(await banner()).toMatch(
      /^Paused at the crash, in frame 41\. .*'size'.*\nDrawing and text are as they were\./,
    );
    expect(await page.evaluate(`Tickback.rewind.why('files.game.apples.0.y', 30).stack`)).toContain('game.js:32');
    expect(browser.takeErrors()).toEqual([expect.stringContaining("'size'"), expect.stringContaining("'size'")]);
  } finally {
    server.kill();
  }
});
