import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createRewind } from '../../../lib/index.js';
import { median, percentile } from '../measure/statistics.js';
import { bundle } from '../runner/bundle.js';
import { captioned, number, table, time } from '../runner/format.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atMost } from '../runner/targets.js';

interface Figures {
  tick: number;
  /** The viewers' work is done between ticks, so it shows here and in `busy`. */
  lateness: number;
  busy: number;
  pictures: number;
}

const ROW = 'matches';
const [MATCHES, ENTITIES, VIEWERS, TICK_RATE] = [50, 200, 5, 30];
const [NONE, WATCHED] = [{ name: 'no-viewers' }, { name: 'viewers' }];

function createMatch(): { rewind: ReturnType<typeof createRewind>; tick(): void } {
  const rewind = createRewind({ tickRate: TICK_RATE });
  const entities = Array.from({ length: ENTITIES }, (_, id) => ({
    pos: { x: id + 0.5, y: (id % 20) + 0.5 },
    vel: { x: Math.sin(id), y: Math.cos(id) },
    hp: 100,
  }));
  rewind.track('game', { entities });
  const tick = rewind.loop((): void => {
    for (const { pos, vel } of entities) {
      pos.x += vel.x / TICK_RATE;
      pos.y += vel.y / TICK_RATE;
    }
  });
  return { rewind, tick };
}

async function measure({ contender }: Cell, quick: boolean): Promise<Figures> {
  const server = await (await import('../../../lib/node/index.js')).serveInspector();
  const matches = Array.from({ length: MATCHES }, createMatch);
  matches.forEach(({ rewind }, index) => server.add(`match-${index}`, rewind));
  const [ticks, delays]: number[][] = [[], []];
  async function run(count: number): Promise<void> {
    for (let due = performance.now(); count-- > 0; await sleep(Math.max(0, due - performance.now()))) {
      const start = performance.now();
      for (const { tick } of matches) tick();
      ticks.push((performance.now() - start) * 1000);
      delays.push(Math.max(0, start - due) * 1000);
      due = Math.max(due, start) + 1000 / TICK_RATE;
    }
  }
  await run(TICK_RATE);

  const count = contender === WATCHED.name ? VIEWERS : 0;
  const viewers = spawn(process.execPath, ['--input-type=module'], {
    env: { ...process.env, URL: server.url, VIEWERS: String(count) },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(viewers, 'exit');
  viewers.stdin.end(await bundle('test/bench/measure/viewers.ts', { platform: 'node', external: ['ws'] }));
  let pictures = 0;
  viewers.stdout.on('data', (dots: Buffer) => (pictures += dots.length));
  await run(TICK_RATE * 3);

  ticks.length = delays.length = pictures = 0;
  const before = performance.eventLoopUtilization();
  await run(TICK_RATE * (quick ? 2 : 10));
  const { utilization, idle, active } = performance.eventLoopUtilization(before);
  const hasFailed = count > 0 && (pictures === 0 || viewers.exitCode !== null);
  viewers.kill();
  await exited;
  await server.close();
  if (hasFailed) throw new Error('The viewers were not served.');
  const rate = pictures / count / ((idle + active) / 1000);
  return { tick: median(ticks), lateness: percentile(delays, 99), busy: utilization * 100, pictures: rate };
}

function report(figure: Lookup<Figures>): Report {
  const line = (title: string, { name }: { name: string }): string[] => [
    title,
    time(figure(ROW, name, 'tick')),
    time(figure(ROW, name, 'lateness')),
    number(figure(ROW, name, 'busy'), '%'),
    number(figure(ROW, name, 'pictures')),
  ];
  const header = ['', 'Median tick', 'Late by, 99th percentile', 'Event loop busy', 'Pictures a second, each'];
  const ratio = figure(ROW, WATCHED.name, 'tick') / figure(ROW, NONE.name, 'tick');
  return {
    text: captioned(
      `${MATCHES} matches of ${ENTITIES} moving entities, ticked ${TICK_RATE} times a second. A tick is that of all the matches. Each viewer watches another match, with the world view, a trail, the tree and a graph.`,
      table(header, [line('No viewers', NONE), line(`${VIEWERS} viewers`, WATCHED)]),
    ),
    targets: [atMost(`server: median tick with ${VIEWERS} viewers, against none`, ratio, 1.25)],
  };
}

export const server: Section<Figures> = {
  name: 'server',
  title: 'The inspector server',
  cells: (): Cell[] => grid([ROW], [NONE, WATCHED]),
  measure,
  report,
};
