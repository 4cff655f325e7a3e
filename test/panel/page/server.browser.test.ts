import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { createRewind, readRecording } from 'tickback';
import { runScript, startScript, temporaryFolder } from '../../support/processes.js';
import { until } from '../../support/until.js';
import { bytesOf, useBrowser } from '../../support/browser.js';

const HOSTILE = '</script><img src=x onerror=alert(1)>';
const stops = [];
const browser = useBrowser();
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

function start(file, args = []) {
  const child = startScript(file, { args });
  const exited = once(child, 'exit');
  const stop = () => (child.kill('SIGKILL'), exited);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  child.stderr.pipe(process.stderr);
  stops.push(stop);
  return { child, stop, nextLine: async () => (await lines.next()).value };
}

async function gameServer(options = {}) {
  const { child, stop, nextLine } = start('test/panel/page/game-server.ts', [JSON.stringify(options)]);
  async function ask(...command) {
    child.stdin.write(`${JSON.stringify(command)}\n`);
    return JSON.parse(await nextLine());
  }
  return { url: JSON.parse(await nextLine()), ask, stop };
}

const button = (page, name) => page.getByRole('button', { name, exact: true });
const tab = (page, name) => page.getByRole('tab', { name }).click();
const frameOf = async (page) => Number(await page.getByLabel('Go to frame').inputValue());

async function goTo(page, frame) {
  await page.getByLabel('Go to frame').fill(String(frame));
  await page.keyboard.press('Enter');
  await page.locator(`[role=slider][aria-valuenow="${frame}"]`).waitFor();
}

/** The world is drawn in an animation frame, and again in the next if that one changed its size. */
async function untilDrawn(page) {
  for (let count = 0; count < 3; count++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

async function clickUnder(page, label) {
  await untilDrawn(page);
  const { x, y, width, height } = await page.locator('.labels span', { hasText: label }).boundingBox();
  await page.mouse.click(x + width / 2, y + height + 8);
}

it('lists matches as they come and go, and teleports a player in one that still replays', async () => {
  const { url, ask } = await gameServer();
  const page = await browser.open(url);
  const row = page.getByRole('row', { name: /^one/ });
  expect(await row.innerText()).toMatch(/one\s+Running\s+\d+ \d:\d\d\s+[\d.]+ ms\s+[\d.]+ .iB\s+6\s/);
  await ask('add', HOSTILE);
  await page.getByRole('link', { name: HOSTILE }).click();
  await page.getByRole('slider').waitFor();
  await ask('remove', HOSTILE);
  await page.getByText('This match is not running').waitFor();
  await page.getByRole('link', { name: 'Matches' }).click();

  await row.click();
  await tab(page, 'Table');
  await page.getByLabel('Collection').selectOption('ecs.Position');
  await page.locator('[data-path="ecs.Position.x.2"]').dblclick();
  await page.getByLabel('New value of ecs.Position.x.2').fill('500');
  await page.keyboard.press('Enter');
  await until(async () => (await ask('series', 'one', 'ecs.Position.x.2')).some((x) => x > 499));

  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Save the recording').click()]);
  expect(readRecording(await bytesOf(download)).find('ecs.Position.x.2 > 499')).toBeGreaterThan(90);
  expect(await ask('replay', 'one')).toMatchObject({ ok: true });
});

it('scrubs while the match runs, and restores it for every viewer', async () => {
  const { url, ask } = await gameServer();
  const [page, other] = [await browser.open(`${url}#match=one`), await browser.open(`${url}#match=one`)];
  await page.getByRole('slider').click({ position: { x: 200, y: 15 } });
  await button(page, 'Back to live').waitFor();
  const [held, { frame }] = [await frameOf(page), await ask('state', 'one')];
  await until(async () => (await frameOf(other)) > frame + 5);
  expect([await frameOf(page), (await ask('state', 'one')).paused]).toEqual([held, false]);

  await button(page, 'Restore game to here').click();
  await other.getByText('Game paused').waitFor();
  expect([await frameOf(other), await ask('state', 'one')]).toEqual([held, { frame: held, paused: true }]);
  await button(other, 'Resume game').click();
  await until(async () => (await ask('state', 'one')).frame > held);
});

it('selects an entity in the world, and remembers the camera', async () => {
  const { url } = await gameServer({ readOnly: true });
  const page = await browser.open(`${url}#match=one`);
  const ash = page.locator('.labels span', { hasText: 'Ash' });
  const spot = async () =>
    Object.values(await ash.boundingBox())
      .map(Math.round)
      .join();
  const settle = async () => {
    await goTo(page, 60);
    await page.getByRole('img', { name: 'The world at frame 60' }).waitFor();
    await untilDrawn(page);
  };
  // The camera is fitted to the first frame that it sees, which must not be a live one.
  await goTo(page, 60);
  await button(page, 'Back to live').waitFor();
  await tab(page, 'World');
  await settle();
  expect(await button(page, 'Pause game').count()).toBe(0);
  await clickUnder(page, 'Ash');
  await page.getByRole('heading', { name: 'ecs.Position.x.1' }).waitFor();
  await page.getByRole('img', { name: 'with a trail' }).waitFor();

  const flat = await spot();
  await button(page, '3D').click();
  await until(async () => (await spot()) !== flat);
  const fitted = await spot();
  await page.mouse.move(300, 400);
  await page.mouse.down();
  await page.mouse.move(360, 420);
  await page.mouse.up();
  await settle();
  const orbited = await spot();
  expect(orbited).not.toBe(fitted);
  await page.reload();
  await settle();
  await until(async () => (await spot()) === orbited);
  await page.getByRole('checkbox', { name: 'players' }).uncheck();
  await ash.waitFor({ state: 'detached' });
});

it('survives a restart of the server, and says when its token has changed', async () => {
  const token = 'a-token-for-this-test';
  const first = await gameServer({ token });
  const port = Number(new URL(first.url).port);
  const page = await browser.open(`${first.url}#match=one`);
  await goTo(page, 5);
  await first.stop();
  await page.getByText('The connection to the server is lost. Reconnecting').waitFor();

  const second = await gameServer({ token, port });
  await page.getByText('Connected', { exact: true }).waitFor();
  await button(page, 'Pause game').click();
  await until(async () => (await second.ask('state', 'one')).paused);
  await until(async () => (await frameOf(page)) === (await second.ask('state', 'one')).frame);

  await second.stop();
  await gameServer({ port });
  await page.getByText('Open its new link').waitFor();
  await page.close();
  expect(browser.takeErrors().filter((error) => !/WebSocket connection|Failed to load resource/.test(error))).toEqual(
    [],
  );
});

it("starts the sandbox's arena, and graphs its input buffers", async () => {
  const page = await browser.open(/http\S+/.exec(await start('sandbox/arena/start.ts').nextLine())[0]);
  await page.getByRole('link', { name: 'arena-4' }).click();
  await tab(page, 'Graphs');
  await page.getByRole('button', { name: 'input buffer' }).click();
  await page.getByText('Birch').waitFor();
});

describe('tickback view', () => {
  const CLI = 'lib/node/cli/bin.ts';
  const folder = temporaryFolder();
  const file = join(folder, "a&b'.tickback");
  afterAll(() => rmSync(folder, { recursive: true }));
  beforeAll(() => {
    const rewind = createRewind({ label: HOSTILE });
    const game = rewind.track('game', {
      orcs: [HOSTILE, 'Ugluk'].map((name, index) => ({ name, pos: { x: index * 50, y: 0 } })),
    });
    const tick = rewind.loop(() =>
      rewind.draw('notes', { type: 'label', at: [25, 0], label: `step ${++game.orcs[1].pos.y}` }),
    );
    for (let count = 0; count < 30; count++) tick();
    writeFileSync(file, rewind.save());
  });

  it('writes one page that works offline, where text stays text', async () => {
    const out = join(folder, 'page.html');
    runScript(CLI, { args: ['view', file, '--html', out] });
    const page = await browser.open('about:blank', { offline: true });
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(out).href);
    await page.getByRole('heading', { name: "a&b'.tickback" }).waitFor();
    await tab(page, 'World');
    await page.locator('.labels span', { hasText: HOSTILE }).waitFor();
    await clickUnder(page, 'Ugluk');
    await page.getByRole('heading', { name: 'game.orcs.1' }).waitFor();
    expect([await frameOf(page), await page.locator('img').count(), requests]).toEqual([30, 0, [page.url()]]);
  });

  it('draws 10,000 entities, and labels them once few are in sight', async () => {
    const rewind = createRewind();
    const orcAt = (_, id) => ({ name: `orc ${id}`, x: id % 100, y: Math.floor(id / 100) });
    rewind.track('game', { orcs: Array.from({ length: 10_000 }, orcAt) });
    rewind.record();
    const crowd = join(folder, 'crowd.tickback');
    writeFileSync(crowd, rewind.save());
    const page = await browser.open(/http\S+/.exec(await start(CLI, ['view', crowd]).nextLine())[0]);
    await tab(page, 'World');
    await page.getByRole('checkbox', { name: 'game.orcs 10000' }).waitFor();
    await untilDrawn(page);
    const labels = page.locator('.labels span');
    expect(await labels.count()).toBe(0);

    await page.getByRole('img', { name: 'The world' }).click();
    await page.getByRole('heading', { name: /^game\.orcs\.(49|50)(49|50)$/ }).waitFor();
    await untilDrawn(page);
    expect(await labels.allTextContents()).toEqual([expect.stringMatching(/^orc (49|50)(49|50)$/)]);

    await until(async () => {
      await page.mouse.wheel(0, -1500);
      await untilDrawn(page);
      return (await labels.count()) > 1;
    });
    expect(await labels.allTextContents()).toEqual(expect.arrayContaining(['orc 4949', 'orc 5050']));
  });

  it('serves the page, with the debug shapes of each frame in the world', async () => {
    const page = await browser.open(/http\S+/.exec(await start(CLI, ['view', file]).nextLine())[0]);
    await goTo(page, 12);
    await page.getByText(HOSTILE, { exact: true }).waitFor();
    await tab(page, 'World');
    const label = page.locator('.labels span', { hasText: 'step 12' });
    await label.waitFor();
    await page.getByRole('checkbox', { name: 'notes 1' }).press('Space');
    await label.waitFor({ state: 'detached' });
  });

  it('never writes over the recording', () => {
    expect(() => runScript(CLI, { args: ['view', file, '--html', file] })).toThrow(
      /ended with 2:[^]*the recording itself/,
    );
    expect(readRecording(readFileSync(file)).last).toBe(30);
  });
});
