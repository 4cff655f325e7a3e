// Starts the one Chromium that all browser tests share. jest runs this only if some browser test is to run.
import { chromium } from 'playwright-core';
import { findChromium } from '../chromium.js';

/** @typedef {import('playwright-core').BrowserServer} BrowserServer */

/** Each is a hidden page in every window, and loading them is a third of the cost of opening a test's page. */
const ADDRESS_BAR_POPUPS = 'WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup';

/** @type {BrowserServer | undefined} */
let server;

/** @returns {Promise<void>} */
export default async function startChromium() {
  const executablePath = await findChromium();
  if (!executablePath) throw new Error('No Chrome or Chromium was found. `npm test` installs one; or set CHROME_PATH.');
  /** @type {(...args: string[]) => Promise<BrowserServer>} */
  const launch = (...args) =>
    chromium.launchServer({ executablePath, host: '127.0.0.1', args: ['--disable-quic', ...args] });
  // Chromium heeds only the last such flag, and Playwright shows its own only on a browser that it has launched.
  const probe = await launch();
  const playwrights = probe.process().spawnargs.find((flag) => flag.startsWith('--disable-features='));
  await probe.kill();
  server = await launch(`${playwrights},${ADDRESS_BAR_POPUPS}`);
  // The workers inherit it.
  process.env.TICKBACK_TEST_BROWSER = server.wsEndpoint();
}

/** @returns {Promise<void>} */
export async function stopChromium() {
  await server?.close();
}
