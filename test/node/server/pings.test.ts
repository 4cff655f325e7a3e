import { once } from 'node:events';
import { WebSocket } from 'ws';
import { orcGame, openSocket, serve, socketUrl } from './support.js';

/** The server's 15-second timers, which the test fires itself. */
const mockPingTimers = new Set<() => void>();

jest.mock('../../../lib/base/scheduler.js', () => {
  const real = jest.requireActual('../../../lib/base/scheduler.js');
  const hold = (run) => (mockPingTimers.add(run), () => mockPingTimers.delete(run));
  return { ...real, repeat: (run, ms) => (ms === 15_000 ? hold(run) : real.repeat(run, ms)) };
});

const pass15Seconds = () => [...mockPingTimers].forEach((run) => run());

/** Messages keep their order, so the server has read all that came before, a pong included. */
async function isServed(socket: WebSocket) {
  socket.send(JSON.stringify({ type: 'probe' }));
  const [reply] = await once(socket, 'message');
  return JSON.parse(String(reply)).type === 'here';
}

test('a viewer that does not answer a ping is dropped at the next, and one that answers stays', async () => {
  const server = await serve();
  server.add('a', orcGame().rewind);
  const { socket: awake } = await openSocket(server.url);
  const silent = new WebSocket(socketUrl(server.url), { autoPong: false });
  await once(silent, 'open');
  expect([await isServed(awake), await isServed(silent), mockPingTimers.size]).toEqual([true, true, 2]);

  pass15Seconds();
  await Promise.all([once(awake, 'ping'), once(silent, 'ping')]);
  expect([await isServed(awake), await isServed(silent)]).toEqual([true, true]);

  pass15Seconds();
  await Promise.all([once(awake, 'ping'), once(silent, 'close')]);
  expect(await isServed(awake)).toBe(true);

  await server.close();
  expect(mockPingTimers.size).toBe(0);
});
