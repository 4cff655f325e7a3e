// The module that the tests give to `--game`. FAULT chooses what is wrong with it.
import { writeFileSync } from 'node:fs';
import { gameOf, walker } from './games.js';

const FAULTS = {
  none() {},
  two(state) {
    console.log('A game that talks');
    if (state.x === 15) throw new Error("It's \u001b[31mred\n*/ `${x}`");
    if (state.x === -15) state.speed = NaN;
  },
  hang(state) {
    while (state.x === 5) state.trail.push({});
  },
  exit({ x }) {
    if (x === 50) process.exit(7);
  },
  /** Tells that the search is under way, and in which process. */
  mark({ x }) {
    if (x === 1000) writeFileSync(`marks/${process.pid}`, '');
  },
};

export const build = walker(FAULTS[process.env.FAULT ?? 'none'], { trail: [] });

export const generateInputs = process.env.ONLY_LEFT && (() => [{ left: true, right: false }]);

export default gameOf(build);
