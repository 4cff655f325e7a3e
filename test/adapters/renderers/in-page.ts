import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContextOptions, Page } from 'playwright-core';
import type { Harness } from '../../support/browser.js';
import { bundleScript } from '../../support/bundle.js';
import { CHECKOUT } from '../../support/processes.js';

/** The packages of each engine's oldest, middle and newest version. */
export const VERSIONS = {
  three: ['three-0.150', 'three-0.170', 'three'],
  pixi: ['pixi-7.1', 'pixi-7.4', 'pixi-8.0.0', 'pixi-8.0', 'pixi-8.14', 'pixi.js'],
  phaser: ['phaser-3.60', 'phaser-3.90', 'phaser'],
};

const scripts = new Map<string, string>();

function bundle(contents: string): string {
  if (!scripts.has(contents)) scripts.set(contents, bundleScript(contents, { external: ['phaser'] }));
  return scripts.get(contents)!;
}

/** The scripts that make THREE, PIXI or Phaser a global, and then the exports of tickback and of that engine's games. */
function scriptsFor(engine: string, version: string): string[] {
  const files = ['scenario', 'random-play', `${engine}-game`, `${engine}-calls`];
  const modules = ['tickback', `tickback/adapters/${engine}`, ...files.map((name) => join(__dirname, `${name}.ts`))];
  return [
    engine === 'three'
      ? bundle(`import * as THREE from '${version}'; window.THREE = THREE;`)
      : readFileSync(join(CHECKOUT, 'node_modules', version, `dist/${engine}.min.js`), 'utf8'),
    bundle(modules.map((name) => `Object.assign(window, require(${JSON.stringify(name)}));`).join('')),
  ];
}

/** Opens a page with those globals. Its `warnings` lists what tickback has warned of. */
export async function openGame(
  browser: Harness,
  engine: string,
  version = VERSIONS[engine].at(-1),
  options?: BrowserContextOptions,
): Promise<Page> {
  const page = await browser.openScript('', options);
  for (const content of scriptsFor(engine, version)) await page.addScriptTag({ content });
  return page;
}
