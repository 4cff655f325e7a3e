// Seeks through a file whose objects are all replaced in every frame, and prints the heap's growth as a share of maxBytes.
import { createRewind } from 'tickback';

const maxBytes = 6 * 2 ** 20;

function start() {
  const rewind = createRewind({ maxBytes });
  const cells = rewind.track(
    'cells',
    Array.from({ length: 300 }, (_, heat) => ({ state: { heat, age: 0 } })),
  );
  const tick = rewind.loop(() => cells.forEach((cell) => (cell.state = { heat: cell.state.heat + 1, age: 1 })));
  return { rewind, cells, tick };
}

function record(): Uint8Array {
  const { rewind, tick } = start();
  for (let count = 0; count < 400; count++) tick();
  return rewind.save();
}

function weigh(): number {
  for (let count = 0; count < 3; count++) gc!();
  return process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers;
}

const file = record();
const before = weigh();
const { rewind, cells } = start();
rewind.load(file);
const { first, last } = rewind.history;
const stateAt = (frame: number) => (rewind.seek(frame), cells[0].state);
const newest = stateAt(last);
for (let frame = first; frame < last; frame++) rewind.seek(frame);
const share = (weigh() - before) / maxBytes;
const recent = stateAt(last - 1);
const keepsIdentity = stateAt(last) === newest && stateAt(last - 1) === recent;
const { heat, age } = stateAt(first + 1);
console.log(JSON.stringify({ share, keepsIdentity, firstCell: { heat: heat - first, age } }));
