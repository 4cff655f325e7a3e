import { afterAll, afterEach, beforeAll } from '@jest/globals';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { build, context as esbuildContext } from 'esbuild';
import { chromium, type Browser, type BrowserContextOptions, type Download, type Page } from 'playwright-core';
import { bundleOptions, type Site } from '../../sandbox/server.js';
import { CHECKOUT, temporaryFolder } from './processes.js';
import { PATIENCE_MS, until } from './until.js';
import { HOLD_TIME } from './held-time.js';

const SANDBOX = join(CHECKOUT, 'sandbox');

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

async function connectToChromium(): Promise<Browser> {
  const address = process.env.TICKBACK_TEST_BROWSER;
  if (!address) throw new Error('Chromium is started only for browser tests. Name this file NAME.browser.test.ts.');
  return chromium.connect(address);
}

/** A download has no `path()` here, since the tests reach the browser through a socket. */
export async function bytesOf(download: Download): Promise<Buffer> {
  return buffer(await download.createReadStream());
}

/** Serves a copy of a folder, bundled once. The sandbox's own server bundles again for each request, to show edits. */
async function serveBundled(folder: string): Promise<Site> {
  const { outputFiles } = await build(bundleOptions(folder, CHECKOUT));
  const copy = temporaryFolder();
  cpSync(folder, copy, { recursive: true });
  for (const { path, contents } of outputFiles) writeFileSync(join(copy, relative(folder, path)), contents);
  const server = await esbuildContext({});
  const { port } = await server.serve({ host: '127.0.0.1', port: 0, servedir: copy });
  const close = (): Promise<void> => server.dispose().finally(() => rmSync(copy, { recursive: true }));
  return { url: `http://127.0.0.1:${port}/`, close };
}

/** The panel looks at the game only now and then, and its controls go by what it saw last. */
export async function panelCatchesUp(page: Page): Promise<void> {
  const last = await page.evaluate<number>('rewind.history.last');
  await until(async () => Number(await page.getByRole('slider').getAttribute('aria-valuemax')) >= last);
}

/**
 * Call it at the top of a test file. Pages are closed after each test,
 * and the test fails if a page threw or logged an error.
 */
export function useBrowser(): Harness {
  let browser: Browser | undefined;
  const errors: string[] = [];
  const cleanUps: (() => unknown)[] = [];
  const sites = new Map<string, Site>();
  const folders: string[] = [];

  beforeAll(async () => {
    browser = await connectToChromium();
  });
  afterEach(async () => {
    const unexpected = errors.splice(0);
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
    errors.length = 0;
    if (unexpected.length > 0) throw new Error(`The page reported errors:\n${unexpected.join('\n')}`);
  });
  afterAll(async () => {
    await browser?.close();
    for (const site of sites.values()) await site.close();
    for (const folder of folders) rmSync(folder, { recursive: true });
  });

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

  /** A file's tests share a server for each page, which saves bundling it from scratch. Their profiles keep them apart. */
  async function addressOf(key: string, folder: () => string): Promise<string> {
    if (!sites.has(key)) sites.set(key, await serveBundled(folder()));
    return sites.get(key)!.url;
  }

  function writePage(source: string, body: string): string {
    const folder = temporaryFolder();
    folders.push(folder);
    const head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">';
    writeFileSync(join(folder, 'index.html'), `${head}<body>${body}<script type="module" src="main.js"></script>`);
    writeFileSync(join(folder, 'main.ts'), source);
    return folder;
  }

  return {
    open,
    openSandbox: async (path, options) => open((await addressOf(SANDBOX, () => SANDBOX)) + path, options),
    openScript: async (source, { body = '', ...options } = {}) =>
      open(await addressOf(body + source, () => writePage(source, body)), options),
    takeErrors: () => errors.splice(0),
  };
}
