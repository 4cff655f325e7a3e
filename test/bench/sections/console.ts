import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createConsole } from '../../../lib/console/index.js';
import { createRewind } from '../../../lib/index.js';
import { track } from '../contenders/tickback.js';
import { median } from '../measure/statistics.js';
import { captioned, table, time, times } from '../runner/format.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atMost } from '../runner/targets.js';

interface Figures {
  startUp: number;
  alone: number;
  unused: number;
  watching: number;
  pinned: number;
}

const ROW = '200 entities';
const ENTITIES = 200;
const BATCH = 50;
/** Two games that do the same work differ by about this much. */
const NOISE = 1.05;

function createGame(): { rewind: ReturnType<typeof createRewind>; npcs: { x: number }[]; tick: () => void } {
  const rewind = createRewind();
  const npcs = rewind.track(
    'npcs',
    Array.from({ length: ENTITIES }, (_, index) => ({ x: index, hp: 3 })),
  );
  const tick = rewind.loop((): void => npcs.forEach((npc) => npc.x++));
  tick();
  return { rewind, npcs, tick };
}

function measure(_: Cell, quick: boolean): Figures {
  const folder = mkdtempSync(join(tmpdir(), 'tickback-'));
  try {
    const games = [createGame(), createGame(), createGame(), createGame()];
    const start = performance.now();
    createConsole(games[1].rewind, { folder });
    const startUp = (performance.now() - start) * 1000;
    createConsole(games[2].rewind, { folder }).run('watch npcs.0.x');
    createConsole(games[3].rewind, { folder }).run('cpin npcs.0.x 5');

    // The games take turns, so that a busy moment of the machine falls on all of them.
    const samples = games.map((): number[] => []);
    for (let round = 0; round < (quick ? 60 : 400); round++) {
      games.forEach(({ tick }, index) => {
        const before = performance.now();
        for (let count = 0; count < BATCH; count++) tick();
        samples[index].push(((performance.now() - before) * 1000) / BATCH);
      });
    }
    if (games[3].npcs[0].x !== 5) throw new Error('The pin did not hold.');
    const [alone, unused, watching, pinned] = samples.map(median);
    return { startUp, alone, unused, watching, pinned };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function report(figure: Lookup<Figures>): Report {
  const of = (name: keyof Figures): number => figure(ROW, track.name, name);
  const row = (title: string, name: keyof Figures): string[] => [title, time(of(name)), times(of(name) / of('alone'))];
  const rows = [
    row('No console', 'alone'),
    row('A console with no pin or watch', 'unused'),
    row('One watch', 'watching'),
    row('One pin', 'pinned'),
  ];
  return {
    text: captioned(
      `The first \`createConsole\` takes ${time(of('startUp'))}, in a new process that has loaded the module. A pin adds one scan to each tick.`,
      table([ROW, 'Median tick', 'Against no console'], rows),
    ),
    targets: [
      atMost('console: start-up', of('startUp'), 5000, time),
      atMost('console: a tick with no pin or watch, against none', of('unused') / of('alone'), NOISE),
    ],
  };
}

export const consoleCosts: Section<Figures> = {
  name: 'console',
  title: 'The console',
  cells: (): Cell[] => grid([ROW], [track]),
  measure,
  report,
};
