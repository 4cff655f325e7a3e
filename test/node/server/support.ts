import { once } from 'node:events';
import { createRewind } from 'tickback';
import { serveInspector } from 'tickback/node';
import { WebSocket } from 'ws';
import { Connection } from '../../../lib/panel/page/connection.js';
import { until } from '../../support/until.js';

const cleanUps = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

export async function serve(options?) {
  const server = await serveInspector(options);
  cleanUps.push(server.close);
  return server;
}

export function orcGame(count = 3) {
  const rewind = createRewind();
  const orcs = Array.from({ length: count }, (_, id) => ({ id, mood: 0, pos: { x: id, y: 0 } }));
  const game = rewind.track('game', { orcs });
  const tick = rewind.loop(() => game.orcs.forEach((orc) => orc.pos.y++));
  const run = (ticks) => Array.from({ length: ticks }, () => tick());
  run(10);
  return { rewind, game, run };
}

export const socketUrl = (url) => url.replace('http', 'ws').replace('/?', '/socket?');

/** A bare socket, with all that it has been sent. */
export async function openSocket(url) {
  const socket = new WebSocket(socketUrl(url));
  const replies = [];
  socket.on('message', (data) => replies.push(JSON.parse(String(data))));
  const closed = new Promise((resolve) => socket.on('close', resolve));
  await once(socket, 'open');
  socket.on('error', () => undefined);
  cleanUps.push(() => socket.terminate());
  return { socket, replies, closed, send: (message) => socket.send(JSON.stringify(message)) };
}

/** A viewer, as the page is one. */
export async function view(url, match = 'a') {
  const bare = await openSocket(url);
  const connection = new Connection();
  bare.socket.on('message', (data) => connection.received(String(data)));
  bare.socket.on('close', () => connection.closed());
  connection.opened((text) => bare.socket.send(text));
  const target = connection.watch(match);
  const overview = () => connection.overview$.value;
  await until(overview);
  return { ...bare, target, overview, status: () => overview().watched?.status };
}
