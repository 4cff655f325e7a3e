import { createRewind, type RewindOptions } from 'tickback';
import { sample } from '../measure/effort.js';
import { median } from '../measure/statistics.js';
import { captioned, size, table, time } from '../runner/format.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atMost, type Target } from '../runner/targets.js';
import { ENGINE_SCENES } from '../workloads/engines.js';

interface Figures {
  tick: number;
  bytes: number;
}

const WAYS: readonly { name: string; options: RewindOptions }[] = [
  { name: 'bare', options: { enabled: false } },
  { name: 'adapter', options: {} },
  { name: 'adapter-one-scan', options: { outsideWrites: false } },
];

/** How many times the update's own time recording may add, with default options. */
const MOST_ADDED: Readonly<Record<string, number>> = { matter: 2, planck: 2, rapier2d: 2, rapier3d: 2, bitecs: 10 };

/** Every way runs the same ticks, since a pile's cost changes as it settles. */
async function measure({ row, contender }: Cell, quick: boolean): Promise<Figures> {
  const { options } = WAYS.find(({ name }) => name === contender)!;
  const rewind = createRewind({ maxBytes: 2 ** 30, ...options });
  const tick = rewind.loop(await ENGINE_SCENES.find(({ name }) => name === row)!.start(rewind));
  const ticks = { count: quick ? 60 : 400, ms: Infinity };
  sample(ticks, tick);
  const before = rewind.history.bytes;
  const times = sample(ticks, tick);
  return { tick: median(times), bytes: (rewind.history.bytes - before) / times.length };
}

function report(figure: Lookup<Figures>): Report {
  const rows = ENGINE_SCENES.map(({ name, holds }): string[] => {
    const [bare, ...recorded] = WAYS.map((way): number => figure(name, way.name, 'tick'));
    const added = recorded.map((tick): string => time(tick - bare));
    return [`${name}: ${holds}`, time(bare), ...added, size(figure(name, 'adapter', 'bytes'))];
  });
  const header = ['Adapter and scene', 'Update alone', 'Added', 'Added, `outsideWrites: false`', 'A frame'];
  const caption =
    'Median ticks. In the piles one box is thrown up each tick, so they never sleep. A frame is by `history.bytes`.';
  const targets = Object.entries(MOST_ADDED).map(([name, most]): Target => {
    const added = figure(name, 'adapter', 'tick') / figure(name, 'bare', 'tick') - 1;
    return atMost(`${name}, every frame: recording ÷ update`, added, most);
  });
  return { text: captioned(caption, table(header, rows)), targets };
}

export const adapters: Section<Figures> = {
  name: 'adapters',
  title: 'What each adapter adds to a tick',
  cells: (): Cell[] =>
    grid(
      ENGINE_SCENES.map(({ name }) => name),
      WAYS,
    ),
  measure,
  repeats: ({ row }: Cell): boolean => row in MOST_ADDED,
  report,
};
