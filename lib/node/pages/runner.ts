import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page } from 'playwright-core';
import { messageOf, TickbackError } from '../../base/errors.js';
import { realNow } from '../../base/host.js';
import { CONTROL, type RerunResult, type RerunStatus } from '../../page/launch.js';
import { launchChrome } from './chrome.js';
import { openSite } from './open-site.js';
import { openPageFile } from './page-file.js';
import { type PageServer, servePage } from './server.js';
import { openTab } from './tab.js';
import type { PageReplayOptions, PageReplayResult } from './types.js';

const POLL_MS = 50;
const DEFAULT_TIMEOUT = 30;
const PAGE_CONTROL = `globalThis[Symbol.for('${CONTROL.description}')]`;
const READ_STATUS = `${PAGE_CONTROL}?.status()`;

/** Runs the logs of pages in one headless browser, each in a profile of its own. Runs may overlap. */
export class PageRunner {
  #browser: Promise<Browser> | undefined;

  run(bytes: Uint8Array, options: PageReplayOptions): Promise<PageReplayResult> {
    return this.#run(bytes, options, false);
  }

  /** Also gives the text of the log that the page has kept of this run, unless the page has stopped. */
  runAndLog(bytes: Uint8Array, options: PageReplayOptions): Promise<PageReplayResult & { text?: string }> {
    return this.#run(bytes, options, true);
  }

  async #run(
    bytes: Uint8Array,
    options: PageReplayOptions,
    readsLog: boolean,
  ): Promise<PageReplayResult & { text?: string }> {
    const { header, base64 } = openPageFile(bytes);
    const site = await openSite(options.page, header.address);
    const browser = await (this.#browser ??= launchChrome());
    const server = await servePage({ site, launch: { mode: 'test', file: base64, compare: options.compare } });
    let tab: Page | undefined;
    try {
      tab = await openTab(browser, header, server.url);
      const result = await waitForEnd(tab, options);
      if (options.screenshot !== undefined && !result.isDead) await saveScreenshot(tab, options.screenshot);
      const judged = await resultOf(result, server);
      return readsLog && !result.isDead
        ? { ...judged, text: await tab.evaluate<string>(`${PAGE_CONTROL}.log()`) }
        : judged;
    } finally {
      await Promise.all([tab?.context().close(), server.close()]);
    }
  }

  async close(): Promise<void> {
    const browser = await this.#browser?.catch(() => undefined);
    this.#browser = undefined;
    await browser?.close();
  }
}

/** The page judges its own run. Only a page that can no longer speak is judged here. */
async function waitForEnd(tab: Page, options: PageReplayOptions): Promise<RerunResult & { isDead?: true }> {
  const { timeout = DEFAULT_TIMEOUT, onProgress, signal } = options;
  let status: RerunStatus | undefined;
  let lastAlive = realNow();
  let isAsking = false;
  let hasCrashed = false;
  tab.on('crash', () => (hasCrashed = true)).on('close', () => (hasCrashed = true));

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
