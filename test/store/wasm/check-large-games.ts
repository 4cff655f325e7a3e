// Keeps more large games alive than the kernels have memories for, in a process of its own, and prints a report as JSON.
import { checkLargeGame } from '../large-game.js';

let memories = 0;
if (globalThis.WebAssembly)
  WebAssembly.Memory = new Proxy(WebAssembly.Memory, { construct: (Memory, [size]) => (memories++, new Memory(size)) });

const games = Array.from({ length: 14 }, (_, index) => checkLargeGame(2100 + index));
console.log(JSON.stringify({ memories, games: games.length }));
