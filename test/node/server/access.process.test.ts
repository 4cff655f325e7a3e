import { request } from 'node:http';
import { serveInspector } from 'tickback/node';
import { WebSocket } from 'ws';
import { METHODS } from '../../../lib/inspector/methods.js';
import { until } from '../../support/until.js';
import { openSocket, orcGame, serve, socketUrl, view } from './support.js';

function statusOf(url, { path = undefined, headers = {}, method = 'HEAD' } = {}) {
  return new Promise((resolve, reject) => {
    const options = { method, headers, agent: false, ...(path && { path }) };
    request(url, options, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end();
  });
}

function upgradeStatusOf(url, headers = {}) {
  return new Promise((resolve) => {
    const socket = new WebSocket(socketUrl(url), { headers });
    socket.on('open', () => (socket.terminate(), resolve(101)));
    socket.on('error', (error) => resolve(Number(/\d{3}/.exec(error.message)?.[0])));
  });
}

const both = async (url, headers = {}) => [await statusOf(url, { headers }), await upgradeStatusOf(url, headers)];

it('listens on loopback, behind a fresh token', async () => {
  const [first, second] = [new URL((await serve()).url), new URL((await serve()).url)];
  expect(first.hostname).toBe('127.0.0.1');
  expect(first.searchParams.get('token')).toMatch(/^[\w-]{32}$/);
  expect(first.search).not.toBe(second.search);
});

it('needs the token for the page and for the socket', async () => {
  const { url } = await serve();
  expect(await both(url)).toEqual([200, 101]);
  for (const wrong of [url.replace(/token=.*/, 'x=1'), url.replace(/token=.*/, 'token='), url.slice(0, -1), `${url}x`])
    expect(await both(wrong)).toEqual([401, 401]);
});

it('answers only to its own names, on any port of a tunnel', async () => {
  const { url } = await serve();
  for (const Host of ['game.example', 'localhost.game.example', '127.0.0.1.game.example', '192.0.2.1', 'a@localhost'])
    expect([Host, ...(await both(url, { Host }))]).toEqual([Host, 403, 403]);
  for (const Host of ['localhost:9000', '[::1]:9000']) expect(await both(url, { Host })).toEqual([200, 101]);
});

it('answers only its own page', async () => {
  const { url } = await serve();
  for (const Origin of ['http://game.example', 'http://127.0.0.1:1', 'null'])
    expect(await both(url, { Origin })).toEqual([403, 403]);
  expect(await both(url, { Origin: new URL(url).origin })).toEqual([200, 101]);
});

it('serves nothing but its page, which may load nothing else', async () => {
  const { url } = await serve();
  for (const path of ['/package.json', '/../package.json', '/%2e%2e/package.json', '//', '/socket'])
    expect(await statusOf(url, { path: path + new URL(url).search, method: 'GET' })).toBe(404);
  expect(await statusOf(url, { method: 'POST' })).toBe(405);
  const response = await fetch(url);
  expect(response.headers.get('content-security-policy')).toBe("frame-ancestors 'none'");
  const html = await response.text();
  expect(html.slice(0, 400)).toMatch(
    /default-src 'none'; script-src 'sha256-[^']+' 'wasm-unsafe-eval';.*connect-src 'self'"/,
  );
  for (const name of ['three', 'preact', 'uplot', 'rxjs', 'fflate']) expect(html).toMatch(new RegExp(`\n${name} \\d`));
});

it('refuses every command when read-only, and still scrubs', async () => {
  const server = await serve({ readOnly: true });
  const { rewind, game } = orcGame();
  const create = jest.fn();
  server.add('a', rewind, { entities: { 'game.orcs': { create, remove: create } } });
  const { target, status } = await view(server.url);
  const path = 'game.orcs.0.mood';
  const args = {
    restoreGame: { frame: 1 },
    load: { bytes: new Uint8Array() },
    set: { path, text: '1' },
    insertRow: { path: 'game.orcs' },
    remove: { path: 'game.orcs.0' },
    addBreakpoint: { path },
    removeBreakpoint: { id: 1 },
    replay: { from: 0, to: 5 },
    tryFix: { to: 5 },
    switchBranch: { branch: 1 },
    setBranch: { branch: 1, name: 'a' },
    removeBranch: { branch: 1 },
    setBookmark: { frame: 1, note: 'a' },
    runLine: { line: `set ${path} 1` },
    setControls: { keys: [] },
  };
  const commands = Object.keys(METHODS).filter((name) => METHODS[name].kind === 'command');
  expect(commands).toEqual(expect.arrayContaining(Object.keys(args)));
  for (const name of commands)
    await expect(target[name](args[name] ?? {})).rejects.toMatchObject({ code: 'READ_ONLY' });
  for (const line of [`set ${path} 1`, 'pause', 'seek 2']) expect((await target.queryLine({ line })).ok).toBe(false);
  await target.seek({ frame: 3 });
  await until(() => status().frame === 3);
  expect([rewind.paused, rewind.frame, game.orcs[0].mood, create.mock.calls]).toEqual([false, 10, 0, []]);
});

it('answers a bad message with an error, and goes on', async () => {
  const server = await serve();
  const { rewind, game } = orcGame();
  server.add('a', rewind);
  const before = JSON.stringify(game);
  const { socket, replies, target } = await view(server.url);
  const call = (name, args) => JSON.stringify({ type: 'call', id: -1, name, args });
  const bad = [
    ...['', '{', 'null', '[]', '{"type":"x"}', '{"type":"watch","match":3}', Buffer.of(255, 0)],
    ...['constructor', 'dispose', 'status$', '__proto__'].map((name) => call(name, {})),
    call('seek', null),
    call('seek', { frame: '3' }),
    call('seek', { frame: 3, more: 1 }),
    call('graphs', { from: 0, to: 1, buckets: 1, series: [null] }),
    call('set', { path: 'game.orcs.0.mood', text: '1'.repeat(20_000) }),
  ];
  for (const message of bad) socket.send(message);
  for (const path of ['game.__proto__.polluted', 'game.constructor.prototype.polluted'])
    await expect(target.set({ path, text: '1' })).rejects.toThrow();
  expect(replies.filter(({ code }) => code === 'BAD_MESSAGE')).toHaveLength(bad.length);
  expect((await target.tables({}))[0]).toEqual({ path: 'game.orcs', size: 3 });
  expect([JSON.stringify(game), rewind.paused, {}.polluted]).toEqual([before, false, undefined]);
});

it('closes a socket whose message is too large, which the page never sends', async () => {
  const server = await serve();
  const { socket, closed } = await openSocket(server.url);
  socket.send('x'.repeat(2 ** 20 + 1));
  expect(await closed).toBe(1009);
  const { target } = await view(server.url);
  await expect(target.load({ bytes: new Uint8Array(2 ** 20) })).rejects.toMatchObject({ code: 'TOO_LARGE' });
});

it('refuses calls that come too fast, and then drops their sender', async () => {
  const { send, replies, closed } = await openSocket((await serve()).url);
  let isClosed = false;
  void closed.then(() => (isClosed = true));
  await until(() => {
    send({ type: 'call', id: 1, name: 'load', args: { base64: 'x'.repeat(2 ** 19) } });
    return isClosed;
  });
  expect([...new Set(replies.map(({ code }) => code))]).toEqual(['NO_MATCH', 'TOO_FAST']);
});

it('limits the number of viewers', async () => {
  const { url } = await serve();
  for (let count = 0; count < 32; count++) await openSocket(url);
  expect(await upgradeStatusOf(url)).toBe(503);
});

it.each([{ token: 'short' }, { host: '' }, { port: 70_000 }, { port: '80' }, { readonly: true }])(
  'refuses %j',
  (options) => expect(serveInspector(options)).rejects.toMatchObject({ code: 'BAD_OPTION' }),
);
