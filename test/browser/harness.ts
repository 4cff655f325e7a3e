import { afterAll, afterEach, beforeAll } from '@jest/globals';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import { serveFolder } from '../../sandbox/server.js';
import { findChromium } from '../../scripts/chromium.js';
import { CHECKOUT, temporaryFolder } from '../support/processes.js';
import { PATIENCE_MS, until } from '../support/until.js';
import { HOLD_TIME } from './held-time.js';

export interface PageOptions extends BrowserContextOptions {
  /** The page gets animation frames only from `advance`. Wait with `until` or a locator: `waitForFunction` needs frames. */
  holdTime?: boolean;
}

export interface Harness {
  /** Opens any address, in a browser profile of its own. */
  open(url: string, options?: PageOptions): Promise<Page>;
  /** Opens a page of the sandbox, such as `platformer/?bugs=nan`. */
  openSandbox(path: string, options?: PageOptions): Promise<Page>;
  /** Opens a page that runs this TypeScript, which may import `tickback` and any installed package. */
  openScript(source: string, options?: PageOptions & { body?: string }): Promise<Page>;
  /** Returns and forgets the errors so far, for a test that causes some on purpose. */
  takeErrors(): string[];
}

export async function launchChromium(): Promise<Browser> {
  const executablePath = await findChromium();
  if (!executablePath) throw new Error('No Chrome or Chromium was found. `npm test` installs one; or set CHROME_PATH.');
  return chromium.launch({ executablePath, args: ['--disable-quic'] });
}

/** The panel looks at the game only now and then, and its controls go by what it saw last. */
export async function panelCatchesUp(page: Page): Promise<void> {
  const last = await page.evaluate<number>('rewind.history.last');
  await until(async () => Number(await page.getByRole('slider').getAttribute('aria-valuemax')) >= last);
}

/**
 * Call it at the top of a test file. Pages and servers are closed after each test,
 * and the test fails if a page threw or logged an error.
 */
export function useBrowser(): Harness {
  let browser: Browser | undefined;
  const errors: string[] = [];
  const cleanUps: (() => unknown)[] = [];

  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterEach(async () => {
    const unexpected = errors.splice(0);
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
    errors.length = 0;
    if (unexpected.length > 0) throw new Error(`The page reported errors:\n${unexpected.join('\n')}`);
  });
  afterAll(() => browser?.close());

  async function open(url: string, { holdTime, ...options }: PageOptions = {}): Promise<Page> {
    const context = await browser!.newContext({ viewport: { width: 1100, height: 760 }, ...options });
    cleanUps.push(() => context.close());
    context.setDefaultTimeout(PATIENCE_MS);
    context.on('weberror', (event) => errors.push(event.error().stack || event.error().message));
    context.on('console', (message) => {
      if (message.type() === 'error') errors.push(`${message.text()} (${message.location().url})`);
    });
    if (holdTime) await context.addInitScript(HOLD_TIME);
    const page = await context.newPage();
    const response = await page.goto(url);
    if (response && !response.ok()) throw new Error(`${url} answered ${response.status()}: ${await response.text()}`);
    return page;
  }

  async function openFolder(folder: string, path: string, options?: PageOptions): Promise<Page> {
    const site = await serveFolder(folder, CHECKOUT, 0);
    cleanUps.push(site.close);
    return open(site.url + path, options);
  }

  return {
    open,
    openSandbox: (path, options) => openFolder(join(CHECKOUT, 'sandbox'), path, options),
    openScript(source, { body = '', ...options } = {}) {
      const folder = temporaryFolder();
      cleanUps.push(() => rmSync(folder, { recursive: true }));
      const head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">';
      writeFileSync(join(folder, 'index.html'), `${head}<body>${body}<script type="module" src="main.js"></script>`);
      writeFileSync(join(folder, 'main.ts'), source);
      return openFolder(folder, '', options);
    },
    takeErrors: () => errors.splice(0),
  };
}
