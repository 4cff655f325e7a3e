// These files were made by the first release that had a page's log. Never make them again.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useBrowser } from '../../support/browser.js';
import { launchOf, resultOf, useSites } from '../site.js';

const browser = useBrowser();
const serve = useSites();
const golden = (...path) => join(__dirname, 'golden', ...path);

test('a log of version 1 runs its game exactly, to its crash', async () => {
  const files = Object.fromEntries(
    readdirSync(golden('dot')).map((name) => [name, readFileSync(golden('dot', name), 'utf8')]),
  );
  const site = await serve(files, { launch: launchOf(readFileSync(golden('dot.tickback'))) });
  const result = await resultOf(await browser.open(site.url));
  expect(result).toMatchObject({
    frame: 31,
    comparedUpTo: 30,
    divergence: undefined,
    errors: [{ frame: 31, name: 'TypeError' }],
  });
  expect(browser.takeErrors()).toHaveLength(1);
});
