import type { Browser, Page } from 'playwright-core';
import { findChromium } from '../../../scripts/chromium.js';

/** Isolating the page makes its timer count in steps of 5 µs, not 100. */
const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

export async function withChromium<T>(measure: (browser: Browser) => Promise<T>): Promise<T> {
  const executablePath = await findChromium();
  if (!executablePath) throw new Error('No Chrome or Chromium was found. `npm test` installs one; or set CHROME_PATH.');
  const browser = await (await import('playwright-core')).chromium.launch({ executablePath });
  try {
    return await measure(browser);
  } finally {
    await browser.close();
  }
}

/** Runs `measure` on a page that has loaded `script`, in a browser of its own. */
export function inChromium<T>(script: string, measure: (page: Page) => Promise<T>): Promise<T> {
  return withChromium(async (browser) => {
    const page = await browser.newPage();
    // The address is never contacted: the page is answered from memory. A local name makes it a secure context.
    await page.route('**', (route) => route.fulfill({ contentType: 'text/html', headers, body: '' }));
    await page.goto('http://localhost/');
    if (!(await page.evaluate('crossOriginIsolated'))) throw new Error("The page's timer is too coarse for a tick.");
    await page.addScriptTag({ content: script });
    return measure(page);
  });
}
