// A game's own server, with an API and a socket. It can also put tickback first in the page, as tickback's servers do.
import { afterEach } from '@jest/globals';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import { holdImports } from '../../lib/node/pages/imports.js';
import { ORIGINAL_SIZE } from '../../lib/page/launch.js';
import { rewrite } from '../../lib/rewrite/rewrite.js';
import { bundleGlobal } from '../../scripts/global-bundle.js';
import { CHECKOUT } from '../support/processes.js';
import { until } from '../support/until.js';

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};
export const RECORDER_TAG = '<script src="/tickback.record.js"></script>';
export const HEAD = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">';
export const STATUS = `globalThis[Symbol.for('tickback.control')]?.status()`;

const scripts = new Map();
const script = (name) =>
  scripts.get(name) ?? scripts.set(name, bundleGlobal(CHECKOUT, { minify: true, name })).get(name);

/** Returns a function that starts a site. Its `files`, `launch` and `delay` can be changed later. */
export function useSites() {
  const servers = [];
  afterEach(() => {
    for (const server of servers.splice(0)) server.close().closeAllConnections();
  });

  return async (files, { launch = undefined, delay = () => 0 } = {}) => {
    /** `sent` lists what has reached the API or the socket. */
    const site = { url: '', files, launch, delay, sent: [] };
    const server = createServer(async (request, response) => {
      const name = new URL(request.url, site.url).pathname.slice(1).replace(/(?<=^|\/)$/, 'index.html');
      if (name.startsWith('api/')) {
        site.sent.push(`${request.method} ${name}`);
        return response.setHeader('content-type', 'application/json').end(JSON.stringify({ luck: Math.random() }));
      }
      await sleep(site.delay(name), undefined, { ref: false });
      const own = /tickback\.\w+\.js$/.exec(name)?.[0];
      let body = own ? await script(own) : site.files[name];
      // The browser asks for an icon at a time of its own, and reports a missing one as an error.
      if (body === undefined) return response.writeHead(name === 'favicon.ico' ? 204 : 404).end();
      if (site.launch && !own && name.endsWith('.js')) {
        response.setHeader('server-timing', `${ORIGINAL_SIZE};desc=${Buffer.byteLength(body)}`);
        const rewritten =
          site.launch.mode === 'test' || name.includes('tickback')
            ? body
            : rewrite(body, { file: name, sourceType: 'script' }).code;
        body = holdImports(rewritten, name);
      }
      if (site.launch && name.endsWith('.html')) {
        const tags = `<script>globalThis[Symbol.for('tickback.launch')] = ${JSON.stringify(site.launch)}</script><script src="/@/tickback.global.js"></script>`;
        body = String(body).replace(/^<!doctype html>/, (doctype) => doctype + tags);
      }
      response.writeHead(200, { 'content-type': TYPES[extname(name)] ?? 'text/plain', 'cache-control': 'no-store' });
      response.end(body);
    });
    new WebSocketServer({ server }).on('connection', (socket) => {
      site.sent.push('a socket');
      socket.on('message', (_, isBinary) =>
        socket.send(isBinary ? Buffer.of(Math.random() * 256) : `${Math.random()}`),
      );
    });
    servers.push(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    site.url = `http://127.0.0.1:${server.address().port}/`;
    return site;
  };
}

export const launchOf = (file, mode = 'test', more = {}) => ({
  mode,
  file: Buffer.from(file).toString('base64'),
  ...more,
});

export async function saved(page, call = 'Tickback.save()') {
  return Uint8Array.from(await page.evaluate(`(async () => [...await ${call}])()`));
}

/** Waits for the end of the run that the page began with. */
export async function resultOf(page) {
  let result;
  await until(async () => (result = (await page.evaluate(STATUS).catch(() => undefined))?.result), 'the run has ended');
  return result;
}

/** The result of a run that has been the same as its recording, from start to end. */
export function expectExact(result) {
  expect([result.divergence, result.refusal]).toEqual([undefined, undefined]);
  expect(result).toMatchObject({ ok: true, errors: [], frame: result.frames });
  expect(result.comparedUpTo).toBe(result.frames);
}
