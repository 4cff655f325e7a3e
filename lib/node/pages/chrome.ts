import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join, sep } from 'node:path';
import type { Browser } from 'playwright-core';
import { messageOf, TickbackError } from '../../base/errors.js';
import { ownFile } from '../own-files.js';

const COMMANDS = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'chrome',
  'microsoft-edge',
  'microsoft-edge-stable',
];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_FOLDERS = ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA'];
const WINDOWS_APPS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];

type Playwright = typeof import('playwright-core');

let playwright: Playwright | undefined;

/** Starts the machine's own Chrome, Chromium or Edge, headless and with an empty profile. */
export async function launchChrome(): Promise<Browser> {
  const { chromium } = (playwright ??= loadOwnPlaywright());
  const executablePath = findChrome(chromium.executablePath());
  const args = ['--disable-quic', '--autoplay-policy=no-user-gesture-required'];
  return chromium.launch({ executablePath, args }).catch((cause: unknown) => {
    const [reason] = messageOf(cause).split('\n');
    const message = `${executablePath} did not start (${reason}). Set CHROME_PATH to a Chrome, Chromium or Edge that does.`;
    throw new TickbackError('NO_BROWSER', message, { cause });
  });
}

/**
 * Playwright Test gives its options to every browser of the copy that it has loaded, and its tracing sets timers in each
 * page, which a replay would take for the game's. So this loads a copy that nobody else has.
 */
function loadOwnPlaywright(): Playwright {
  // Out of a bundler's sight: Playwright cannot be bundled, and a game server that imports `tickback/node` may be.
  const load = createRequire(ownFile());
  const folder = dirname(load.resolve('playwright-core/package.json')) + sep;
  const evict = (): typeof load.cache => {
    const entries = Object.entries(load.cache).filter(([file]) => file.startsWith(folder));
    for (const [file] of entries) delete load.cache[file];
    return Object.fromEntries(entries);
  };
  const others = evict();
  try {
    return load('playwright-core') as Playwright;
  } finally {
    evict();
    Object.assign(load.cache, others);
  }
}

/** @param downloaded Where Playwright keeps its own build, which a project with Playwright tests has. */
function findChrome(downloaded: string): string {
  const { CHROME_PATH, PATH = '' } = process.env;
  const usualPlaces = [
    ...COMMANDS.flatMap((command) => PATH.split(delimiter).map((folder) => folder && join(folder, command))),
    ...MAC_APPS.map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
    ...WINDOWS_APPS.flatMap((app) => WINDOWS_FOLDERS.map((name) => join(process.env[name] ?? '/', app))),
    downloaded,
  ];
  const found = (CHROME_PATH ? [CHROME_PATH] : usualPlaces).find(existsSync);
  if (found) return found;
  const message = CHROME_PATH
    ? `CHROME_PATH is ${CHROME_PATH}, which does not exist. Point it at Chrome, Chromium or Edge, or unset it.`
    : 'No Chrome, Chromium or Edge was found. Install one, or set CHROME_PATH to its path.';
  throw new TickbackError('NO_BROWSER', message);
}
