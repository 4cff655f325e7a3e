// The viewers of the server's section, in a process of their own as browsers are. Each has the world view open
// beside the tree, with an entity selected, and asks what the page asks at the page's pace.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { firstValueFrom } from 'rxjs';
import { WebSocket } from 'ws';
import { Connection } from '../../../lib/panel/page/connection.js';

const { URL: url = '', VIEWERS } = process.env;
const WORLD_MS = 50;
const VIEW_MS = 100;

async function watch(match: string): Promise<void> {
  const socket = new WebSocket(url.replace('http', 'ws').replace('/?', '/socket?'));
  const connection = new Connection();
  socket.on('message', (data: Buffer) => connection.received(String(data)));
  await once(socket, 'open');
  connection.opened((text) => socket.send(text));
  const target = connection.watch(match);
  let status = await firstValueFrom(target.status$);
  target.status$.subscribe((next) => (status = next));
  const [{ name: layer, bodies }] = (await target.bodies({ frame: status.frame })).layers;
  const key = bodies[0].key!;
  const span = (): { from: number; to: number; buckets: number } => ({
    from: status.first,
    to: status.last,
    buckets: 400,
  });

  async function keepAsking(ms: number, ask: () => Promise<unknown>): Promise<never> {
    for (;;) await Promise.all([ask(), sleep(ms)]);
  }
  void keepAsking(WORLD_MS, () => target.bodies({ frame: status.frame }).then(() => process.stdout.write('.')));
  void keepAsking(VIEW_MS, () => target.trail({ layer, key, frame: status.frame }));
  void keepAsking(VIEW_MS, () => target.tree({ open: ['game', layer], from: 0, to: 40 }));
  void keepAsking(VIEW_MS, () => target.graphs({ series: [{ path: `${key}.pos` }], ...span() }));
  void keepAsking(VIEW_MS, () => target.marks(span()));
}

for (let viewer = 0; viewer < Number(VIEWERS); viewer++) await watch(`match-${viewer}`);
