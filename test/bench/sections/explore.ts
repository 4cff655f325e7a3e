import { createRewind, type Rewind } from 'tickback';
import { explore, type InputGenerator } from 'tickback/node';
import { createPoker } from '../../../sandbox/pile/bot.js';
import { createPile } from '../../../sandbox/pile/simulation.js';
import { createBot } from '../../../sandbox/platformer/game/bot.js';
import { createPlatformer, names } from '../../../sandbox/platformer/game/index.js';
import { number, table, times } from '../runner/format.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atLeast, type Target } from '../runner/targets.js';

/** In ticks a second. */
type Figures = Record<'bare' | 'recorded' | 'explored', number>;

interface Game {
  /** Returns a function that plays one tick, on a bot's inputs. */
  start(rewind: Rewind): () => void;
  generateInputs?: InputGenerator;
}

const CONTENDER = 'tickback';
const TWO_SECONDS = 120;
const TICKS_PER_CHECK = 50;

const GAMES: Readonly<Record<string, Game>> = {
  platformer: {
    start(rewind) {
      const [{ tick }, bot] = [createPlatformer(rewind), createBot(1)];
      return () => tick(bot());
    },
  },
  pile: {
    start(rewind) {
      const [{ tick }, bot] = [createPile(rewind), createPoker(1)];
      return () => tick(bot());
    },
    // One poke a second, as the bot makes. A held poke would fill the pile, and make each tick slower than the bare one.
    generateInputs: (random) =>
      random() < 0.5
        ? { args: [[]], frames: 60 }
        : {
            args: [
              [
                random() < 0.5
                  ? { kind: 'blast', x: 150 + random() * 500, y: 360 }
                  : { kind: 'drop', x: 150 + random() * 500, y: 60 },
              ],
            ],
            frames: 1,
          },
  },
};

/** Over the second half of the time, when the code has been compiled. */
function ticksPerSecond(tick: () => void, seconds: number): number {
  const half = (): number => {
    const start = performance.now();
    let ticks = 0;
    while (performance.now() - start < seconds * 500)
      for (let count = 0; count < TICKS_PER_CHECK; count++, ticks++) tick();
    return (ticks / (performance.now() - start)) * 1000;
  };
  half();
  return half();
}

async function measure({ row }: Cell, quick: boolean): Promise<Figures> {
  const { start, generateInputs } = GAMES[row];
  const seconds = quick ? 2 : 6;
  const bare = ticksPerSecond(start(createRewind({ enabled: false })), seconds / 2);

  const rewind = createRewind({ names, seed: 1 });
  const tick = start(rewind);
  for (let count = 0; count < TWO_SECONDS; count++) tick();
  const recording = rewind.save();
  const recorded = ticksPerSecond(tick, seconds / 2);
  rewind.dispose();

  function game(): Rewind {
    const fresh = createRewind({ names });
    start(fresh);
    return fresh;
  }
  let half = { ticks: 0, seconds: 0 };
  const end = await explore(recording, {
    game,
    generateInputs,
    seconds,
    onProgress: (soFar) => soFar.seconds < seconds / 2 && (half = soFar),
  });
  if (end.findings.length > 0) throw new Error(`A game with no planted bug has failed: ${end.findings[0].message}`);
  return { bare, recorded, explored: (end.ticks - half.ticks) / (end.seconds - half.seconds) };
}

function report(figure: Lookup<Figures>): Report {
  const share = (row: string): number => figure(row, CONTENDER, 'explored') / figure(row, CONTENDER, 'bare');
  const line = (row: string): string[] => [
    row,
    ...(['bare', 'recorded', 'explored'] as const).map((name): string => number(figure(row, CONTENDER, name))),
    times(share(row)),
  ];
  const rows = Object.keys(GAMES);
  return {
    text: [table(['Ticks a second, one core', 'Bare', 'Recorded', 'Explored', 'Explored ÷ bare'], rows.map(line))],
    targets: rows.map((row): Target =>
      atLeast(`${row}: the explorer's ticks a second ÷ the bare game's`, share(row), 0.5),
    ),
  };
}

export const exploring: Section<Figures> = {
  name: 'explore',
  title: 'Exploring',
  cells: (): Cell[] => grid(Object.keys(GAMES), [{ name: CONTENDER }]),
  measure,
  repeats: (): boolean => false,
  report,
};
