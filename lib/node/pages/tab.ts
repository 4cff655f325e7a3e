import type { Browser, BrowserContextOptions, Page, Request, Route } from 'playwright-core';
import type { Header } from '../../page/log/format.js';

const MAX_SIDE = 8192;
const MAX_PIXEL_RATIO = 5;
/** Playwright's names for requests that send something, or listen, and load no asset. */
const NOT_ASSETS = ['ping', 'eventsource', 'websocket', 'cspviolationreport'];

export interface Tab {
  readonly page: Page;
  /** Starts the page afresh. It does not wait for the page to load. */
  load(): Promise<void>;
}

/** Opens a tab in an empty profile that is set up like the tester's browser. */
export async function openTab(browser: Browser, header: Header, url: string): Promise<Tab> {
  const context = await browser.newContext({ ...likeTester(header), serviceWorkers: 'block', acceptDownloads: false });
  const page = await context.newPage();
  const { origin } = new URL(url);
  let isOpen = false;

  // The page holds back its own requests. This catches the rest: those of workers, frames, links and forms.
  await context.route(/^/, (route: Route) => {
    const request = route.request();
    if (!['GET', 'HEAD'].includes(request.method()) || NOT_ASSETS.includes(request.resourceType()))
      return route.abort();
    if (!request.isNavigationRequest()) return route.continue();
    if (isFramed(request))
      return request.url().startsWith(`${origin}/`) ? route.continue() : route.fulfill({ body: '' });
    // This answer leaves a browser on the page that it shows.
    if (isOpen) return route.fulfill({ status: 204 });
    isOpen = true;
    return route.continue();
  });

  async function load(): Promise<void> {
    // Going to an address with a fragment would only scroll the page that is there.
    if (isOpen && url.includes('#')) await page.goto('about:blank');
    isOpen = false;
    await page.goto(url, { waitUntil: 'commit' });
  }
  return { page, load };
}

/** The request of a new window has no frame yet. */
function isFramed(request: Request): boolean {
  try {
    return request.frame().parentFrame() !== null;
  } catch {
    return false;
  }
}

/** The header comes from a file, so nothing in it is taken on trust. */
function likeTester({ width, height, pixelRatio, hasTouch, language, timeZone }: Header): BrowserContextOptions {
  const side = (length: number): number => Math.min(Math.max(Math.round(length), 1), MAX_SIDE);
  return {
    viewport: { width: side(width), height: side(height) },
    deviceScaleFactor: pixelRatio > 0 ? Math.min(pixelRatio, MAX_PIXEL_RATIO) : 1,
    hasTouch,
    locale: isKnown(language) ? language : undefined,
    timezoneId: isKnown(undefined, timeZone) ? timeZone : undefined,
  };
}

function isKnown(language: string | undefined, timeZone?: string): boolean {
  try {
    new Intl.DateTimeFormat(language, { timeZone });
    return true;
  } catch {
    return false;
  }
}
