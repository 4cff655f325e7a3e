// Opens and plays a page of the sandbox.
import type { Browser, Page } from 'playwright-core';

export type Files = Record<string, string>;

const KEYS = ['ArrowLeft', 'Space', 'ArrowRight', 'Enter', 'ArrowUp'];
const KEY_MS = 300;
export const FRAME_MS = 1000 / 60;
/** Runs before the recorder, and so counts the browser's own animation frames. */
export const COUNT_FRAMES = `{ const request = requestAnimationFrame; window.counted = 0; request(function count() { counted++; request(count); }); }`;
/** The sandbox would shrink the game to make room for the panel, and a smaller canvas is quicker to draw. */
const FULL_SIZE = '<style>body { --under: 0px !important }</style>';

/** The address is never contacted: the page is answered from memory. */
export async function open(browser: Browser, game: string, files: Files, launch = ''): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 640, height: 480 } });
  await page.addInitScript(launch || COUNT_FRAMES);
  await page.route('**', (route) => {
    const path = new URL(route.request().url()).pathname.slice(1);
    const contentType = { html: 'text/html', css: 'text/css' }[path.split('.').pop()!] ?? 'text/javascript';
    return route.fulfill({ contentType, body: contentType === 'text/html' ? files[path] + FULL_SIZE : files[path] });
  });
  await page.goto(`http://localhost/${game}/index.html`);
  return page;
}

/** The main thread's CPU time for a frame, in milliseconds, while keys are pressed as a person would. */
export async function play(page: Page, presses: number): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const sample = async (): Promise<number[]> => {
    const { metrics } = await session.send('Performance.getMetrics');
    return [metrics.find(({ name }) => name === 'TaskDuration')!.value * 1000, await page.evaluate<number>('counted')];
  };
  const errors: Error[] = [];
  page.on('pageerror', (error) => errors.push(error));
  const before = await sample();
  for (let press = 0; press < presses; press++) await page.keyboard.press(KEYS[press % KEYS.length], { delay: KEY_MS });
  const [cpu, frames] = (await sample()).map((value, index) => value - before[index]);
  if (errors.length > 0) throw new Error('The game threw as it was played.', { cause: errors[0] });
  return cpu / frames;
}
