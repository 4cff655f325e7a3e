import { useBrowser } from '../support/browser.js';

const browser = useBrowser();

const GAME = `
  import { gsap } from 'gsap';
  import { createRewind } from 'tickback';
  import { trackGsap } from 'tickback/adapters/gsap';

  const warnings = [];
  console.warn = (message) => warnings.push(message);
  const rewind = createRewind();
  const state = rewind.track('game', { ticks: 0 });
  rewind.now = () => state.ticks * 50;
  trackGsap(rewind, 'tweens', gsap);
  const tick = rewind.loop(() => {
    const ticks = ++state.ticks;
    if (ticks % 6 === 2) gsap.to('#card', { x: '+=40', rotation: '+=30', opacity: 1 / ticks, duration: 0.2 });
    if (ticks === 5) gsap.set('#label', { color: 'red', y: 9 });
    if (ticks === 9) gsap.from('#dot', { scale: 3, x: 20, duration: 0.3 });
  });
  const look = () =>
    [...document.querySelectorAll('[id]')].map((element) => {
      const { transform, opacity, color } = getComputedStyle(element);
      return [transform, opacity, color, element.getAttribute('transform')].join(' ');
    });
  const run = (ticks) => Array.from({ length: ticks }, () => (tick(), look()));
  Object.assign(window, { rewind, look, run, warnings });
`;
const BODY = `<div id="card">card</div><p id="label" style="color: blue">label</p><svg><circle id="dot" r="5"/></svg>`;

it('restores the elements that GSAP has styled, back to before their first tween', async () => {
  const page = await browser.openScript(GAME, { body: BODY });
  const looks: string[][] = await page.evaluate('[look(), ...run(20)]');
  expect(new Set(looks.map(String)).size).toBeGreaterThan(12);
  for (const frame of [10, 0, 20, 4, 16, 1, 9])
    expect(await page.evaluate(`rewind.seek(${frame}), look()`)).toEqual(looks[frame]);
  expect(await page.evaluate('rewind.replay()')).toEqual({ ok: true, frames: 20 });
  for (const frame of [11, 3, 0])
    expect(await page.evaluate(`rewind.seek(${frame}), rewind.resume(), run(${20 - frame})`)).toEqual(
      looks.slice(frame + 1),
    );
  expect(await page.evaluate('warnings')).toEqual([]);
});
