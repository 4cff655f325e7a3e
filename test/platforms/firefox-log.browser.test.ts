import { BUSY_PAGE, playBusyPage, shownByBusyPage } from '../page/rerun/busy-page.js';
import { expectExact, launchOf, resultOf, saved, useSites } from '../page/site.js';
import { useFirefox } from '../support/firefox.js';

const firefox = useFirefox();
const serve = useSites();

test('Firefox records a page, and replays it to the same pixels and text', async () => {
  const site = await serve(BUSY_PAGE);
  const tester = await firefox.visit(site.url);
  await playBusyPage(tester, (size) => tester.setViewport(size));
  const shown = await shownByBusyPage(tester);
  site.launch = launchOf(await saved(tester));
  const page = await firefox.visit(site.url);
  expectExact(await resultOf(page));
  expect(await shownByBusyPage(page)).toEqual(shown);
});
