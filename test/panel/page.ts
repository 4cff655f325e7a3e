import { useBrowser } from '../support/browser.js';

// The functions given to page.evaluate run in the page, where `rewind`, `game`, `run` and the rest are on window.

/** A small game that ticks only when it is told to, so that no test depends on the machine's speed. */
const gameScript = ({ before = '', options = '{}', ticks = 100 }) => `
  import { createRewind } from 'tickback';
  import { mountPanel } from 'tickback/panel';
  class Orc { constructor(name, hp) { Object.assign(this, { name, hp, pos: { x: 0, y: hp } }); } }
  const rewind = createRewind({ seed: 1 });
  const game = rewind.track('game', { time: 0, lives: 3, spike: 0, orcs: [new Orc('Ugg', 5), new Orc('Bok', 2), new Orc('Zed', 9)] });
  const untracked = { push: 1 };
  function update(keys) {
    game.time++;
    game.spike = game.time === 77 ? 500 : 0;
    for (const orc of game.orcs) orc.pos.x += untracked.push;
    if (game.time % 40 === 0) {
      game.lives -= 1;
      rewind.log('lost a life', { left: game.lives });
    }
  }
  const tick = rewind.loop(update);
  const run = (ticks) => { for (let count = 0; count < ticks; count++) tick({ fire: game.time === 9 }); };
  const heard = [];
  for (const type of ['keydown', 'keyup', 'click']) addEventListener(type, (event) => heard.push(type + ' ' + (event.key ?? '')));
  ${before}
  run(${ticks});
  const remove = mountPanel(rewind, ${options});
  Object.assign(window, { rewind, game, run, heard, untracked, remove });
`;

export function usePanel() {
  const browser = useBrowser();
  async function open({ before, options, ticks, ...context } = {}) {
    return helpersFor(await browser.openScript(gameScript({ before, options, ticks }), context));
  }
  return { browser, open };
}

export function helpersFor(page) {
  const button = (name) => page.getByRole('button', { name, exact: true });
  const at = (path) => page.locator(`[data-path="${path}"]`);
  return {
    page,
    button,
    at,
    slider: page.getByRole('slider'),
    press: (name) => button(name).click(),
    tab: (name) => page.getByRole('tab', { name }).click(),
    run: (ticks) => page.evaluate((count) => run(count), ticks),
    /** Waits for the game to be at a frame, and for the panel to say so. */
    async reaches(frame) {
      await page.waitForFunction((wanted) => rewind.frame === wanted, frame);
      await page.locator(`[role=slider][aria-valuenow="${frame}"]`).waitFor();
    },
    async enter(label, text) {
      await page.getByLabel(label, { exact: true }).fill(text);
      await page.keyboard.press('Enter');
    },
    async expand(...paths) {
      for (const path of paths) await at(path).click();
    },
    sees: (text, within = page) => within.getByText(text).first().waitFor(),
    /** The point of an element that lies a share of the way across it. */
    async across(locator, share) {
      const { x, y, width, height } = await locator.boundingBox();
      return [x + width * share, y + Math.min(height / 2, 10)];
    },
  };
}
