// Playwright drives only its own build of Firefox, so the installed one is driven by Puppeteer, over WebDriver BiDi.
import { afterAll, afterEach, beforeAll } from '@jest/globals';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { type Browser, type ElementHandle, launch, type Page } from 'puppeteer-core';
import { requireProgram } from '../../scripts/programs.js';
import { PATIENCE_MS, until } from './until.js';

const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript' };

export interface Firefox {
  /** Serves these texts by their file names, and opens `index.html` in a fresh browser context. */
  open(files: Record<string, string>): Promise<Page>;
  /** Opens an address on loopback in the same way. */
  visit(url: string): Promise<Page>;
}

/** Sends whatever Firefox asks of another host (updates, settings, telemetry) to the test's server, which refuses it. */
function offlinePreferences(port: number): Record<string, unknown> {
  return {
    'network.proxy.type': 1,
    'network.proxy.http': '127.0.0.1',
    'network.proxy.http_port': port,
    'network.proxy.ssl': '127.0.0.1',
    'network.proxy.ssl_port': port,
    'network.proxy.allow_bypass': false,
    'network.proxy.failover_direct': false,
    'network.dns.disabled': true,
    'network.trr.mode': 5,
  };
}

/** Waits for an element of the panel. Puppeteer's own waiting does not notice changes inside a shadow root. */
export async function inPanel(page: Page, selector: string): Promise<ElementHandle> {
  let element: ElementHandle | null = null;
  await until(async () => (element = await page.$(`[data-tickback] >>> ${selector}`)), selector);
  return element!;
}

/** Call it at the top of a test file. Pages are closed after each test, and the test fails if a page threw or logged an error. */
export function useFirefox(): Firefox {
  let browser: Browser | undefined;
  let served = new Map<string, string>();
  const errors: string[] = [];
  const pages: Page[] = [];
  const server = createServer(({ url = '' }, response) => {
    const text = served.get(url.slice(1));
    if (text === undefined) response.writeHead(url === '/favicon.ico' ? 204 : 404).end();
    else response.setHeader('content-type', `${TYPES[extname(url)] ?? 'text/plain'}; charset=utf-8`).end(text);
  });
  const port = (): number => (server.address() as AddressInfo).port;

  beforeAll(async () => {
    const executablePath = requireProgram('firefox');
    await once(server.listen(0, '127.0.0.1'), 'listening');
    browser = await launch({
      browser: 'firefox',
      executablePath,
      extraPrefsFirefox: offlinePreferences(port()),
      // With this, Firefox aborts rather than connect to an address outside the machine.
      env: { ...process.env, MOZ_DISABLE_NONLOCAL_CONNECTIONS: '1' },
      defaultViewport: { width: 1100, height: 760 },
      timeout: PATIENCE_MS,
    });
  });
  afterEach(async () => {
    const unexpected = errors.splice(0);
    for (const page of pages.splice(0)) await page.browserContext().close();
    errors.length = 0;
    if (unexpected.length > 0) throw new Error(`The page reported errors:\n${unexpected.join('\n')}`);
  });
  afterAll(async () => {
    await browser?.close();
    server.closeAllConnections();
    server.close();
  });

  async function visit(url: string): Promise<Page> {
    const page = await (await browser!.createBrowserContext()).newPage();
    pages.push(page);
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', (error) => errors.push(String(error)));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await page.goto(url);
    return page;
  }

  return {
    visit,
    open(files): Promise<Page> {
      served = new Map(Object.entries(files));
      return visit(`http://127.0.0.1:${port()}/index.html`);
    },
  };
}
