// Reports what a server does while nobody looks. It must end by itself.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createRewind } from 'tickback';
import { serveInspector } from 'tickback/node';
import { WebSocket } from 'ws';

const server = await serveInspector();
let asked = 0;

function addMatch() {
  const rewind = createRewind();
  rewind.track('game', { x: 1 });
  rewind.record();
  return { unlist: server.add('a', rewind, { fields: () => ({ asked: ++asked }) }), match: new WeakRef(rewind) };
}
const { unlist, match } = addMatch();
const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length;

async function work() {
  const before = asked;
  await sleep(700);
  await new Promise(setImmediate);
  return { timers: timers(), asked: asked - before };
}

async function visit() {
  const socket = new WebSocket(server.url.replace('http', 'ws').replace('/?', '/socket?'));
  await once(socket, 'open');
  socket.send('{"type":"watch","match":"a"}');
  socket.send('{"type":"call","id":1,"name":"bodies","args":{"frame":0}}');
  await once(socket, 'message');
  return socket;
}

const idle = await work();
(await visit()).terminate();
for (let tries = 0; tries < 100 && (await work()).timers > 0; tries++);
const left = await work();
const last = await visit();
await Promise.all([server.close(), once(last, 'close')]);
// A closed socket is let go a few tasks later, and a WeakRef that was asked holds its target until the task ends.
for (let tries = 0; tries < 200 && match.deref(); tries++) {
  await sleep(10);
  gc();
}
console.log(JSON.stringify({ idle, left, wasAsked: asked > 0, isFreed: match.deref() === undefined }));
unlist();
