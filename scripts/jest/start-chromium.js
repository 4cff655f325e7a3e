// Starts the one Chromium that all browser tests share. jest runs this only if some browser test is to run.
import { chromium } from 'playwright-core';
import { findChromium } from '../chromium.js';

/** @type {import('playwright-core').BrowserServer | undefined} */
let server;

/** @returns {Promise<void>} */
export default async function startChromium() {
  const executablePath = await findChromium();
  if (!executablePath) throw new Error('No Chrome or Chromium was found. `npm test` installs one; or set CHROME_PATH.');
  server = await chromium.launchServer({ executablePath, host: '127.0.0.1', args: ['--disable-quic'] });
  // The workers inherit it.
  process.env.TICKBACK_TEST_BROWSER = server.wsEndpoint();
}

/** @returns {Promise<void>} */
export async function stopChromium() {
  await server?.close();
}
