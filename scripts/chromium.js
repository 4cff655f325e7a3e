// Finds the browser for the tests. It loads before any package is installed.
import { existsSync } from 'node:fs';
import { onPath } from './programs.js';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];

/** The installers for macOS and Windows do not add Chrome to PATH. */
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

/**
 * Looks at CHROME_PATH, then on PATH, then in the usual places, then among Playwright's downloads.
 * @returns {Promise<string | undefined>}
 */
export async function findChromium() {
  const { CHROME_PATH } = process.env;
  if (CHROME_PATH) {
    if (existsSync(CHROME_PATH)) return CHROME_PATH;
    throw new Error(
      `CHROME_PATH is ${CHROME_PATH}, which does not exist. Point it at Chrome or Chromium, or unset it.`,
    );
  }
  const installed = [...onPath(COMMANDS), ...USUAL_PLACES].find(existsSync);
  if (installed) return installed;
  const downloaded = (await import('playwright-core')).chromium.executablePath();
  return existsSync(downloaded) ? downloaded : undefined;
}
