// Prints, for each way to spawn, the heap that a full history takes as a multiple of maxBytes.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createRewind } from 'tickback';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');
const maxBytes = 6 * 2 ** 20;

function heapBytes(): number {
  collect();
  return process.memoryUsage().heapUsed;
}

function shareOf(ticks: number, spawn: (tick: number) => unknown): number {
  const before = heapBytes();
  const rewind = createRewind({ maxBytes });
  const game = rewind.track('game', { wave: null as unknown });
  for (let tick = 0; tick < ticks; tick++) {
    game.wave = spawn(tick);
    rewind.record();
  }
  const share = (heapBytes() - before) / maxBytes;
  rewind.dispose();
  return share;
}

function grownList(member: number): number[] {
  const list = [];
  list.push(member);
  return list;
}

const message = (tick: number): string => JSON.stringify({ from: 'the red team', tick, body: 'z'.repeat(50_000) });

console.log(
  JSON.stringify({
    equalSlices: shareOf(400, (tick) => ({ sender: message(tick).slice(0, 22) })),
    differentSlices: shareOf(400, (tick) => ({ header: message(tick).slice(0, 40) })),
    grownLists: shareOf(1500, (tick) => Array.from({ length: 80 }, () => grownList(tick))),
  }),
);
