import { once } from 'node:events';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { transformSync } from 'esbuild';
import { WebSocket } from 'ws';
import { openSite } from '../../../lib/node/pages/open-site.js';
import { servePage } from '../../../lib/node/pages/server.js';
import { useProject } from '../../support/project.js';
import { until } from '../../support/until.js';
import { runNode, startNode } from '../programs.js';

const SOURCE = 'let score: number = 0;\n\nexport function hit(): void {\n  score++;\n  throw new RangeError();\n}\n';
const minified = transformSync(SOURCE, { loader: 'ts', minify: true, sourcemap: true, sourcefile: '../src/hit.ts' });
const PAGE = '<!doctype html>\n<title>é</title>\n<script>\nlet lives = 3;\nconst die = () => lives--;\n</script>';

const project = useProject();
const secret = project.write('private', { 'secret.txt': 'secret' });
const game = project.write('.hidden parent/my game', {
  'index.html': PAGE,
  'levels/index.html': '<p>levels',
  'assets/app.js': minified.code,
  'assets/app.js.map': minified.map,
  'plain.js': 'let count = 0;\nconst next = () => count++;',
  'vendor/skipped.js': 'let count = 0;\nconst next = () => count++;',
  'broken.js': 'let = = ;',
  'sound #1 100%.mp3': '0123456789',
  'physics.wasm': '',
  '.env': 'secret',
  '.git/config': 'secret',
});
symlinkSync(secret, join(game, 'outside'));
symlinkSync(join(secret, 'secret.txt'), join(game, 'outside.js'));
symlinkSync(join(game, '.env'), join(game, 'env.txt'));
symlinkSync(join(game, 'physics.wasm'), join(game, 'inside.wasm'));

/** fetch would tidy the path, and keep its own Host. */
async function get(origin, path, headers = {}, method = 'GET') {
  const [response] = await once(request(origin, { path, headers, method }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const AS_SCRIPT = { 'sec-fetch-dest': 'script' };

describe('tickback serve', () => {
  let server, origin;
  beforeAll(async () => {
    server = startNode([project.cli, 'serve', game, '--no-open', '--exclude', 'vendor']);
    const [line] = await once(server.child.stdout, 'data');
    [, origin] = /is at (http:\/\/127\.0\.0\.1:\d+)\/ /.exec(String(line));
  });
  afterAll(() => (server.child.kill(), server.ended));

  /** Where the script's source map says that a piece of it came from. */
  async function originOf(code, piece) {
    const [, link] = /sourceMappingURL=(\S+)\s*(?:\/\/# sourceURL=\S+\s*)?$/.exec(code);
    const map = new TraceMap((await get(origin, link)).body, link);
    const before = code.slice(0, code.indexOf(piece)).split('\n');
    const { source, line, column } = originalPositionFor(map, { line: before.length, column: before.at(-1).length });
    const original = map.sourcesContent[map.resolvedSources.indexOf(source)];
    return [source, line, original.split('\n')[line - 1].slice(column)];
  }

  test('puts tickback first in a page', async () => {
    const { body, headers } = await get(origin, '/');
    const [, src] =
      /^<!doctype html><script data-tickback>[^\n]*<script data-tickback src="(.+?)"><\/script>\n<title>é/.exec(body);
    expect(headers['content-type']).toBe('text/html; charset=utf-8');
    expect((await get(origin, src, AS_SCRIPT)).body).toContain('var Tickback');
  });

  test('rewrites scripts, with maps back to what was written', async () => {
    const inline = /<script>([^]*)<\/script>/.exec((await get(origin, '/')).body)[1];
    const [plain, built] = await Promise.all(
      ['/plain.js', '/assets/app.js'].map((path) => get(origin, path, AS_SCRIPT)),
    );
    for (const code of [inline, plain.body, built.body]) expect(code).toContain('$tickback');
    expect(await originOf(inline, 'lives--')).toEqual(['/index.html', 5, 'lives--;']);
    expect(await originOf(plain.body, 'count++')).toEqual(['/plain.js', 2, 'count++;']);
    expect(await originOf(built.body, 'new RangeError')).toEqual(['/src/hit.ts', 5, 'new RangeError();']);
    expect(built.headers['server-timing']).toBe(`tickback-size;desc=${minified.code.length}`);
  });

  test.each([
    ['an excluded script', '/vendor/skipped.js', 'script'],
    ['a script that cannot be parsed', '/broken.js', 'script'],
    ['a script that the game fetches as data', '/plain.js', 'empty'],
    ['a page that the game fetches as data', '/index.html', 'empty'],
  ])('hands out %s as it is', async (_, path, purpose) => {
    expect((await get(origin, path, { 'sec-fetch-dest': purpose })).body).toBe(readFileSync(join(game, path), 'utf8'));
  });

  test('gives types, ranges and folders', async () => {
    expect(await get(origin, `/${encodeURIComponent('sound #1 100%.mp3')}?v=2`, { range: 'bytes=2-4' })).toMatchObject({
      status: 206,
      body: '234',
      headers: { 'content-type': 'audio/mpeg', 'content-range': 'bytes 2-4/10' },
    });
    expect((await get(origin, '/inside.wasm')).headers['content-type']).toBe('application/wasm');
    expect(await get(origin, '/levels?n=2')).toMatchObject({ status: 302, headers: { location: './levels/?n=2' } });
    expect((await get(origin, '/levels/')).body).toMatch(/data-tickback.*<p>levels/);
  });

  test.each([
    ...[
      '/.env',
      '/%2eenv',
      '/.git/config',
      '/env.txt',
      '/outside/secret.txt',
      '/outside.js',
      '/assets/',
      '/%',
      '/a%00',
    ],
    ...['/../../private/secret.txt', '/%2e%2e/%2e%2e/private/secret.txt', '/..%2f..%2fprivate/secret.txt'],
    ...['/..\\..\\private/secret.txt', '/@tickback/../../package.json', `/${join(secret, 'secret.txt')}`],
  ])('has no %s', async (path) => {
    expect((await get(origin, path)).status).toBe(404);
  });

  test('answers only to its own name, and takes nothing in', async () => {
    expect((await get(origin, '/', { host: 'game.example' })).status).toBe(403);
    expect((await get(origin, '/', { host: 'localhost:1' })).status).toBe(200);
    expect((await get(origin, '/plain.js', {}, 'PUT')).status).toBe(405);
    const stranger = new WebSocket(`${origin}/@tickback/changes`, { origin: 'http://game.example' });
    await expect(once(stranger, 'open')).rejects.toThrow();
  });

  test('tells its pages when a script that they loaded is saved', async () => {
    await get(origin, '/plain.js', AS_SCRIPT);
    const page = new WebSocket(`${origin}/@tickback/changes`, { origin });
    let isTold = false;
    page.on('message', () => (isTold = true));
    await once(page, 'open');
    const save = () => writeFileSync(join(game, 'plain.js'), 'let saved;');
    // Watching starts a moment after the first request.
    const saving = setInterval(save, 1000);
    await until(() => isTold).finally(() => clearInterval(saving));
    expect((await get(origin, '/plain.js', AS_SCRIPT)).body).toContain('let saved');
    page.close();
  });

  test.each([
    [() => ['nowhere'], /nowhere: There is no such folder/],
    [() => [secret], /has no index.html/],
    [() => [join(game, 'plain.js')], /is not a page/],
    [() => [origin], /is a URL/],
    [() => [game, '--port', new URL(origin).port], /is in use/],
  ])('refuses bad arguments: %#', (args, message) => {
    expect(runNode([project.cli, 'serve', ...args()])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });
});

describe('a folder, for a recording', () => {
  test.each([
    ['/?level=2#boss', '/?level=2#boss', '/plain.js'],
    ['/games/x/', '/games/x/', '/games/x/plain.js'],
    ['/games/x/levels/index.html', '/games/x/levels/index.html', '/games/x/plain.js'],
    ['/games/x/renamed.html?a', '/games/x/?a', '/plain.js'],
    ['//game.example/../../outside/secret.txt', '/outside/', '/plain.js'],
  ])('that was made at %s opens at %s', async (address, entry, script) => {
    const site = await openSite(game, address);
    expect(site.entry).toBe(entry);
    expect(await site.read(script, 'script')).toMatchObject({ file: join(game, 'plain.js') });
  });
});

describe('another server', () => {
  const asked = [];
  let upstream, address, proxy;
  beforeAll(async () => {
    upstream = createServer(({ url, method, headers }, response) => {
      asked.push({ url, method, cookie: headers.cookie });
      if (url.startsWith('/old')) return response.writeHead(301, { location: `${address}/game/` }).end();
      if (url === '/away') return response.writeHead(302, { location: 'https://game.example/' }).end();
      if (url === '/level.json') return response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('[1]'));
      if (!url.startsWith('/game/')) return response.writeHead(404).end();
      const policy = {
        'content-security-policy': "script-src 'none'",
        'content-type': 'text/html; charset=iso-8859-1',
      };
      response.writeHead(200, policy).end(Buffer.from(PAGE, 'latin1'));
    }).listen(0, '127.0.0.1');
    await once(upstream, 'listening');
    address = `http://127.0.0.1:${upstream.address().port}`;
    proxy = await servePage({
      site: await openSite(`${address}/old`, '/admin/delete?level=2'),
      launch: { mode: 'test' },
    });
  });
  afterAll(async () => {
    await proxy.close();
    upstream.close().closeAllConnections();
  });

  test('is opened at its own path, with the query of the recording', async () => {
    expect(proxy.url).toBe(`${proxy.origin}/game/?level=2`);
    const { body, headers } = await get(proxy.origin, '/game/?level=2');
    expect(body).toMatch(/data-tickback[^]*<title>é/);
    expect(headers['content-security-policy']).not.toContain('script-src');
  });

  test('is asked only for files, with no cookies', async () => {
    asked.length = 0;
    const headers = { 'sec-fetch-dest': 'empty', cookie: 'session=1' };
    expect((await get(proxy.origin, '/level.json', headers)).body).toBe('[1]');
    expect((await get(proxy.origin, '/score', headers, 'POST')).status).toBe(405);
    expect((await get(proxy.origin, `${address}/absolute`, headers)).status).toBe(403);
    expect((await get(proxy.origin, '/old', headers)).headers.location).toBe(`${proxy.origin.slice(5)}/game/`);
    expect(asked).toEqual(['/level.json', '/old'].map((url) => ({ url, method: 'GET', cookie: undefined })));
  });

  test.each([
    ['/away', /leads to https:\/\/game.example/],
    ['/missing', /answers 404/],
    ['/level.json', /is not a page/],
  ])('is refused if %s is not the page', (path, message) => expect(openSite(address + path)).rejects.toThrow(message));

  test('is refused if it is not running', async () => {
    const stopped = await servePage({ site: await openSite(game), launch: { mode: 'test' } });
    await stopped.close();
    await expect(openSite(stopped.url)).rejects.toMatchObject({
      code: 'BAD_PAGE',
      message: expect.stringMatching(/ECONNREFUSED/),
    });
  });
});
