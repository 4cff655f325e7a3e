import { build } from 'esbuild';
import { rewrite } from '../../lib/rewrite/rewrite.js';
import { useBrowser } from '../support/browser.js';
import { advance } from '../support/held-time.js';
import { CHECKOUT } from '../support/processes.js';
import { expectReplayToMatch, openGame, openPage, until } from './pages.js';

const browser = useBrowser();

const looping = (step) => `var count = 0;
  requestAnimationFrame(function loop() { count++; ${step}; requestAnimationFrame(loop); });`;
const LOOK = `document.getElementById('hud').innerHTML`;

/** Plays on, and gives what the player saw in each frame, by its number. */
async function watch(page, frames, look = LOOK) {
  const seen = new Map();
  for (let count = 0; count < frames; count++) {
    await advance(page, 1);
    await until(page, `window[Symbol.for('is settled')]?.() ?? true`);
    seen.set(...(await page.evaluate(`[rewind.frame, ${look}]`)));
  }
  return seen;
}

async function expectSeeksToShow(page, seen, look = LOOK) {
  const frames = [...seen.keys()].sort((a, b) => ((a * 7) % 11) - ((b * 7) % 11));
  const shown = await page.evaluate(`${JSON.stringify(frames)}.map((frame) => [frame, (rewind.seek(frame), ${look})])`);
  expect(new Map(shown)).toEqual(seen);
}

async function open(game, body = '', attach = '') {
  const page = await openGame(browser, game, { body: `<div id="hud">${body}</div>`, holdTime: true, attach });
  const warnings = [];
  page.on('console', (message) => message.type() === 'warning' && warnings.push(message.text()));
  return { page, warnings };
}

test('a game-over screen goes back, stays away after a resume, and comes again in its time', async () => {
  const { page, warnings } = await open(
    looping('if (count === 8) banner.hidden = false'),
    '<p id="banner" hidden>Over</p>',
  );
  await advance(page, 12);
  expect(await page.evaluate('rewind.seek(2), rewind.resume(), rewind.pause(), banner.hidden')).toBe(true);
  await page.evaluate('rewind.resume()');
  await advance(page, 5);
  expect(await page.evaluate('[count, banner.hidden]')).toEqual([7, true]);
  await advance(page, 1);
  expect(await page.evaluate('banner.hidden')).toBe(false);
  expect(warnings).toEqual([]);
});

test('random changes to a tree of elements are shown as they were, in both of two branches', async () => {
  const game = `const nodes = [hud, ...'abcdefgh'.split('').map((id) => Object.assign(document.createElement('div'), { id }))];
    nodes.slice(1).forEach((node) => hud.append(node));
    const pick = (list) => list[Math.floor(Math.random() * list.length)];
    const moves = [
      (one, other) => one !== hud && !one.contains(other) && other.insertBefore(one, pick([...other.childNodes, null].filter((node) => node !== one))),
      (one) => one !== hud && one.remove(),
      (one) => one !== hud && !one.isConnected && hud.prepend(one),
      (one) => one !== hud && (one.style.left = count + 'px'),
      (one) => one !== hud && one.classList.toggle('on'),
      (one) => one.append('t' + count, document.createElement('b')),
      (one) => one.lastChild instanceof Text && (one.lastChild.data += '!'),
      (one) => one !== hud && (one.innerHTML = '<i>' + count + '</i>'),
      (one) => one.normalize(),
    ];
    ${looping('for (let move = 0; move < 6; move++) pick(moves)(pick(nodes), pick(nodes))')}`;
  const { page } = await open(game);
  const first = await watch(page, 20);
  expect(new Set(first.values()).size).toBeGreaterThan(10);
  await expectSeeksToShow(page, first);

  await page.evaluate('rewind.seek(9); rewind.resume()');
  expect([...(await watch(page, 4))]).toEqual([...first].filter(([frame]) => frame > 9 && frame <= 13));
  await page.evaluate('rewind.seek(9); count += 100; rewind.resume()');
  const second = await watch(page, 4);
  await expectSeeksToShow(page, second);
  await page.evaluate('rewind.load(rewind.discarded)');
  await expectSeeksToShow(page, new Map([...first].filter(([frame]) => frame <= 13)));
});

test('form fields, shadow roots and dialogs follow too, and a tool’s elements stay', async () => {
  const game = `const shadow = host.attachShadow({ mode: 'open' });
    ${looping(`field.value = count; box.checked = count % 2 > 0; shadow.textContent = count;
      if (count === 4) { dialog.showModal(); hud.append(Object.assign(document.createElement('p'), { id: 'own' })); own.dataset.tickback = ''; }`)}`;
  const body = '<input id="field"><input id="box" type="checkbox"><p id="host"></p><dialog id="dialog"></dialog>';
  const { page } = await open(game, body);
  const look = '[field.value, box.checked, shadow.textContent, dialog.open].join()';
  await expectSeeksToShow(page, await watch(page, 6, look), look);
  expect(await page.evaluate(`rewind.seek(2), [dialog.matches(':modal'), own.isConnected]`)).toEqual([false, true]);
});

test.each([1, 5])(
  'with stateEvery %i, a replay, why and a seek leave the very elements that the state refers to',
  async (every) => {
    const step = `if (count % 2) coins.push(hud.appendChild(Object.assign(document.createElement('button'), { onclick() { count += 50; } })));
    if (coins.length > 3) coins.shift().remove()`;
    const { page } = await open(`var coins = []; ${looping(step)}`, '', `stateEvery: ${every}`);
    await advance(page, 12);
    const ARE_THOSE =
      'coins.length === hud.children.length && coins.every((coin, index) => coin === hud.children[index])';
    await expectReplayToMatch(page);
    expect(await page.evaluate(ARE_THOSE)).toBe(true);
    expect(await page.evaluate(`rewind.why('count', 5), ${ARE_THOSE}`)).toBe(true);
    expect(await page.evaluate(`rewind.seek(3), rewind.resume(), ${ARE_THOSE}`)).toBe(true);
    await page.locator('button').first().click();
    expect(await page.evaluate('count')).toBe(53);
  },
);

test('changes from before the budget are named as a blind spot', async () => {
  const game = looping(`hud.title = String(count).padEnd(100_000, '.')`);
  const page = await openGame(browser, game, { body: '<p id="hud"></p>', holdTime: true, attach: 'maxBytes: 1e6' });
  const warnings = [];
  page.on('console', (message) => warnings.push(message.text()));
  await advance(page, 20);
  expect(await page.evaluate('rewind.seek(15), parseInt(hud.title)')).toBe(15);
  expect(warnings).toEqual([]);
  await page.evaluate('rewind.seek(2)');
  expect(warnings).toEqual([expect.stringMatching(/Elements .*: body\./)]);
});

/** The score and the ending are React's own state, which the game sets only when they change. */
const REACT_GAME = `
  import { createElement as h, useState } from 'react';
  import { createRoot } from 'react-dom/client';
  import { flushSync } from 'react-dom';

  const game = (window.game = { count: 0, bonus: 0 });
  const setters = {};
  function Hud() {
    const [score, setScore] = useState(0), [isOver, setOver] = useState(false);
    Object.assign(setters, { setScore, setOver });
    return [
      h('b', { key: 'score', onClick: () => (game.bonus = score) }, score),
      isOver ? h('h1', { key: 'over' }, 'Game over') : h('ul', { key: 'coins' }, Array.from({ length: score }, (_, key) => h('li', { key }))),
    ];
  }
  flushSync(() => createRoot(document.getElementById('hud')).render(h(Hud)));
  // React renders in a task of its own.
  const root = Object.entries(document.getElementById('hud')).find(([key]) => key.startsWith('__reactContainer'))[1].stateNode;
  window[Symbol.for('is settled')] = () => root.pendingLanes === 0;
  requestAnimationFrame(function loop() {
    if (++game.count % 2 === 0) setters.setScore((score) => score + 1);
    if (game.count === 9) setters.setOver(true);
    requestAnimationFrame(loop);
  });`;

async function bundled(contents) {
  const options = { bundle: true, write: false, define: { 'process.env.NODE_ENV': '"production"' } };
  return (await build({ ...options, stdin: { contents, resolveDir: CHECKOUT } })).outputFiles[0].text;
}

test.each([
  ['as it is written', false],
  ['rewritten', true],
])('under React %s, elements go back, and are right after playing on', async (_, isRewritten) => {
  const source = await bundled(REACT_GAME);
  const runtime = `import { installRuntime } from './lib/rewrite/runtime/install.js'; installRuntime();`;
  const files = {
    'http://localhost/runtime.js': { body: isRewritten ? await bundled(runtime) : '' },
    'http://localhost/game.js': {
      body: isRewritten ? rewrite(source, { file: 'game.js', sourceType: 'script' }).code : source,
    },
  };
  const html = `<div id="hud"></div><script src="runtime.js"></script><script src="game.js"></script>
    <script>const rewind = Tickback.attach({ game }, { panel: false });</script>`;
  const page = await openPage(browser, html, { files, holdTime: true });
  const seen = await watch(page, 12);
  expect(seen.get(12)).toBe('<b>6</b><h1>Game over</h1>');
  await expectSeeksToShow(page, seen);

  // In frame 4 the game has asked for a render, and in frame 5 it has not.
  for (const frame of [4, 5]) {
    await page.evaluate(`rewind.seek(${frame})`);
    await advance(page, 2);
    expect(await page.evaluate(LOOK)).toBe(seen.get(frame));
    await page.evaluate('rewind.resume()');
    expect([...(await watch(page, 12 - frame))]).toEqual([...seen].filter(([each]) => each > frame));
  }
  await page.evaluate('rewind.seek(5); rewind.resume()');
  await page.locator('b').click();
  expect(await page.evaluate('game.bonus')).toBe(2);
});
