// Seeks through many stretches of a large game, in a process of its own, and prints a report as JSON.
import { createRewind } from 'tickback';

let memories = 0;
WebAssembly.Memory = new Proxy(WebAssembly.Memory, { construct: (Memory, [size]) => (memories++, new Memory(size)) });

const rewind = createRewind({ stateEvery: 10 });
const dots = rewind.track(
  'dots',
  Array.from({ length: 3000 }, (_, index) => ({ x: index })),
);
const tick = rewind.loop(() => dots.forEach((dot, index) => (dot.x += Math.sin(dot.x + index))));
const look = () => dots.map(({ x }) => x).join();
const looks = [look(), ...Array.from({ length: 400 }, () => (tick(), look()))];

const frames = Array.from({ length: 40 }, (_, stretch) => 395 - stretch * 10);
const wrongIn = (some) => some.filter((frame) => (rewind.seek(frame), look() !== looks[frame]));
const wrong = wrongIn(frames.slice(0, 3));
const atFirst = memories;
// The fills are read again once later runs have used the memories that they were made in.
wrong.push(...wrongIn(frames), ...wrongIn(frames.map((frame) => frame + 2)));
console.log(JSON.stringify({ wrong, usesKernels: atFirst > 0, newMemories: memories - atFirst }));
