import { join } from 'node:path';
import type { BrowserContextOptions, Page } from 'playwright-core';
import type { Harness } from '../../support/browser.js';

/** Opens a page whose globals are the exports of scenario.ts and of that engine's game. */
export async function openGame(browser: Harness, engine: string, options?: BrowserContextOptions): Promise<Page> {
  const path = (file: string) => JSON.stringify(join(__dirname, file));
  return browser.openScript(
    `
    import * as scenario from ${path('scenario.ts')};
    import * as game from ${path(`${engine}-game.ts`)};
    Object.assign(window, scenario, game);
  `,
    options,
  );
}
