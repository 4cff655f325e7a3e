import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page } from 'playwright-core';
import { messageOf, TickbackError } from '../../base/errors.js';
import { realNow } from '../../base/host.js';
import { CONTROL, type Launch, type RerunResult, type RerunStatus } from '../../page/launch.js';
import type { Header } from '../../page/log/format.js';
import { launchChrome } from './chrome.js';
import { openSite } from './open-site.js';
import { openPageFile } from './page-file.js';
import { type PageServer, servePage } from './server.js';
import { openTab, type Tab } from './tab.js';
import type { PageReplayOptions, PageReplayResult } from './types.js';

const POLL_MS = 20;
const DEFAULT_TIMEOUT = 30;
const PAGE_CONTROL = `globalThis[Symbol.for('${CONTROL.description}')]`;
const READ_STATUS = `${PAGE_CONTROL}?.status()`;

/** A game's server and a tab, which runs one log after another. Loading in a used tab is several times quicker. */
export interface PageHost {
  run(bytes: Uint8Array, options: Omit<PageReplayOptions, 'page'>): Promise<PageReplayResult>;
  /** The text of the log that the page has kept of its last run. Undefined if the page has stopped. */
  log(): Promise<string | undefined>;
  close(): Promise<void>;
}

/** Runs the logs of pages in one headless browser, each in a profile of its own. Runs may overlap. */
export class PageRunner {
  #browser: Promise<Browser> | undefined;

  async run(bytes: Uint8Array, options: PageReplayOptions): Promise<PageReplayResult> {
    const host = await this.host(openPageFile(bytes).header, options.page);
    try {
      return await host.run(bytes, options);
    } finally {
      await host.close();
    }
  }

  /** For logs that all have this header. */
  async host(header: Header, page: string): Promise<PageHost> {
    const site = await openSite(page, header.address);
    const browser = await (this.#browser ??= launchChrome());
    const launch: { -readonly [Key in keyof Launch]: Launch[Key] } = { mode: 'test' };
    const server = await servePage({ site, launch });
    let tab: Tab | undefined;
    let readsPixels = false;

    async function closeTab(): Promise<void> {
      const context = tab?.page.context();
      tab = undefined;
      await context?.close();
    }

    async function run(bytes: Uint8Array, options: Omit<PageReplayOptions, 'page'>): Promise<PageReplayResult> {
      const pictures = readsPixels ? 'all' : options.screenshot === undefined ? 'none' : 'last';
      Object.assign(launch, { file: openPageFile(bytes).base64, compare: options.compare, pictures });
      tab ??= await openTab(browser, header, server.url);
      let result: Awaited<ReturnType<typeof waitForEnd>> | undefined;
      try {
        await tab.load();
        result = await waitForEnd(tab.page, options);
      } finally {
        // A page that has not come to its end may be in a loop.
        if (!result || result.isDead) await closeTab();
      }
      if (result.needsPictures) {
        readsPixels = true;
        return run(bytes, options);
      }
      if (options.screenshot !== undefined && tab) await saveScreenshot(tab.page, options.screenshot);
      return resultOf(result, server);
    }

    return {
      run,
      log: async () => tab?.page.evaluate<string>(`${PAGE_CONTROL}.log()`),
      close: async () => void (await Promise.all([closeTab(), server.close()])),
    };
  }

  async close(): Promise<void> {
    const browser = await this.#browser?.catch(() => undefined);
    this.#browser = undefined;
    await browser?.close();
  }
}

/** The page judges its own run. Only a page that can no longer speak is judged here. */
async function waitForEnd(
  tab: Page,
  options: Omit<PageReplayOptions, 'page'>,
): Promise<RerunResult & { isDead?: true }> {
  const { timeout = DEFAULT_TIMEOUT, onProgress, signal } = options;
  let status: RerunStatus | undefined;
  let lastAlive = realNow();
  let isAsking = false;
  let hasCrashed = false;
  const onCrash = (): void => void (hasCrashed = true);
  tab.on('crash', onCrash).on('close', onCrash);

  // A hung page never answers, so the loop does not wait for this.
  async function ask(): Promise<void> {
    isAsking = true;
    const next = await tab.evaluate<RerunStatus | undefined>(READ_STATUS).catch(() => undefined);
    if (next && next.heartbeat !== status?.heartbeat) lastAlive = realNow();
    status = next ?? status;
    isAsking = false;
  }

  while (!status?.result && !hasCrashed && realNow() - lastAlive < timeout * 1000) {
    if (!isAsking) void ask();
    await sleep(POLL_MS);
    signal?.throwIfAborted();
    if (status) onProgress?.(status.frame, status.frames);
  }
  tab.off('crash', onCrash).off('close', onCrash);
  if (status?.result) return status.result;

  const { frame = 0, frames = 0 } = status ?? {};
  const [name, message] = hasCrashed
    ? ['PageCrashed', `The tab crashed in frame ${frame} or soon after. It may have run out of memory.`]
    : [
        'PageHung',
        `The page has not answered for ${timeout} s, since frame ${frame} or soon after. Open the file with \`tickback view\`, and pause in DevTools to see the loop.`,
      ];
  const errors = [{ frame, name, message, stack: undefined }];
  const warnings = options.screenshot === undefined ? [] : ['No screenshot can be taken of a page that has stopped.'];
  const unknown = { comparedUpTo: -1, divergence: undefined, refusal: undefined };
  return { ok: false, frame, frames, errors, warnings, ...unknown, isDead: true };
}

async function resultOf(result: RerunResult, server: PageServer): Promise<PageReplayResult> {
  const { ok, frame, frames, comparedUpTo, divergence, refusal, warnings } = result;
  const errors: PageReplayResult['errors'] = [];
  for (const { stack, ...error } of result.errors)
    errors.push(stack === undefined ? error : { ...error, stack: await server.traceStack(stack) });
  if (refusal) {
    const causes = errors.map(({ name, message }) => `Before that, the page threw ${name}: ${message}`);
    throw new TickbackError(refusal.code, [refusal.message, ...causes, ...warnings].join('\n'), { frame });
  }
  return { ok, frame, frames, comparedUpTo, errors, ...(divergence && { divergence }), warnings: [...warnings] };
}

async function saveScreenshot(tab: Page, file: string): Promise<void> {
  // Playwright's own method runs scripts in the page that wait for its fonts, and the page stands still.
  const session = await tab.context().newCDPSession(tab);
  const { data } = await session.send('Page.captureScreenshot');
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, data, 'base64');
  } catch (cause) {
    const message = `${file} cannot be written (${messageOf(cause)}). Give the screenshot another path.`;
    throw new TickbackError('CANNOT_WRITE', message, { cause });
  }
}
