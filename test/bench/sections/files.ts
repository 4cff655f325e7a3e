import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRewind, readRecording, type Rewind } from 'tickback';
import { startFlightRecorder } from '../../../lib/node/flight-recorder.js';
import { createBot } from '../../../sandbox/platformer/game/bot.js';
import { createPlatformer, names, type Platformer } from '../../../sandbox/platformer/game/index.js';
import { median } from '../measure/statistics.js';
import { captioned, size, table, time, times, whole } from '../runner/format.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atMost } from '../runner/targets.js';

type Figures = Record<
  'frames' | 'bytes' | 'save' | 'open' | 'firstValue' | 'tick' | 'flight' | 'flush' | 'slowestFlush',
  number
>;

const CONTENDER = 'tickback';
const HOUR_TICKS = 60 * 60 * 60;
/** What the default timer finds at 60 ticks a second. */
const TICKS_A_FLUSH = 30;
const MAX_HOUR_BYTES = 20e6;

function microseconds(action: () => void): number {
  const start = performance.now();
  action();
  return (performance.now() - start) * 1000;
}

function startGame(maxFrames?: number): Platformer & { rewind: Rewind; play(ticks: number): void } {
  const rewind = createRewind({ names, seed: 1, maxFrames, maxBytes: 2 ** 28 });
  const platformer = createPlatformer(rewind);
  const bot = createBot(1);
  const play = (ticks: number): void => {
    for (let count = 0; count < ticks; count++) platformer.tick(bot());
  };
  return { ...platformer, rewind, play };
}

function check(bytes: Uint8Array, { rewind, game }: ReturnType<typeof startGame>): void {
  const file = readRecording(bytes);
  const isWhole = file.first === rewind.history.first && file.last === rewind.frame && file.lost.length === 0;
  if (!isWhole || file.get('player.pos.x') !== game.player.pos.x) throw new Error('The file is not what was played.');
}

function measureHour(ticks: number): Partial<Figures> {
  const run = startGame(ticks + 1);
  run.play(ticks);
  let bytes!: Uint8Array;
  const save = microseconds(() => (bytes = run.rewind.save()));
  // The first time, as a user meets it.
  let file!: ReturnType<typeof readRecording>;
  const open = microseconds(() => (file = readRecording(bytes)));
  const firstValue = microseconds(() => file.get('player'));
  check(bytes, run);
  return { frames: file.last - file.first + 1, bytes: bytes.length, save, open, firstValue };
}

/** Long enough for the history to be full and the file to be rewritten. */
function measureFlight(ticks: number): Partial<Figures> {
  const folder = mkdtempSync(join(tmpdir(), 'tickback-'));
  try {
    const path = join(folder, 'game.tickback');
    const run = startGame(ticks / 3);
    const recorder = startFlightRecorder(run.rewind, { path });
    const turns = Array.from({ length: ticks / TICKS_A_FLUSH }, (): number[] => [
      microseconds(() => run.play(TICKS_A_FLUSH)),
      microseconds(recorder.flush),
    ]);
    recorder.stop();
    check(readFileSync(path), run);
    const [tick, flight] = [0, 1].map((part) => turns.reduce((sum, turn) => sum + turn[part], 0) / ticks);
    const flushes = turns.map(([, flush]) => flush);
    return { tick, flight, flush: median(flushes), slowestFlush: Math.max(...flushes) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function measure({ row }: Cell, quick: boolean): Partial<Figures> {
  const ticks = quick ? HOUR_TICKS / 12 : HOUR_TICKS;
  return row === 'hour' ? measureHour(ticks) : measureFlight(ticks / 2);
}

function report(figure: Lookup<Partial<Figures>>): Report {
  const hour = (name: keyof Figures): number => figure('hour', CONTENDER, name);
  const flight = (name: keyof Figures): number => figure('flight', CONTENDER, name);
  const file = table(
    ['Frames', 'File', 'Saving', 'Opening', 'Then reading the last frame'],
    [[whole(hour('frames')), size(hour('bytes')), time(hour('save')), time(hour('open')), time(hour('firstValue'))]],
  );
  const recorder = table(
    ['A recorded tick', 'Writing, a tick', 'Writing ÷ tick', 'Median write', 'Slowest write'],
    [
      [
        time(flight('tick')),
        time(flight('flight')),
        times(flight('flight') / flight('tick')),
        time(flight('flush')),
        time(flight('slowestFlush')),
      ],
    ],
  );
  return {
    text: [
      ...captioned("The sandbox's platformer, played by its bot and saved", file),
      ...captioned(
        `The same with Node's flight recorder, which writes between ticks, once for every ${TICKS_A_FLUSH}`,
        recorder,
      ),
    ],
    // A quick run plays less than an hour, and so does not measure it.
    targets: [
      atMost(
        'an hour of the platformer as a file',
        hour('frames') > HOUR_TICKS ? hour('bytes') : NaN,
        MAX_HOUR_BYTES,
        size,
      ),
    ],
  };
}

export const files: Section<Partial<Figures>> = {
  name: 'files',
  title: 'Files and the flight recorder',
  cells: (): Cell[] => grid(['hour', 'flight'], [{ name: CONTENDER }]),
  measure,
  repeats: (): boolean => false,
  report,
};
