import { readdirSync, readFileSync } from 'node:fs';
import type { Contender, History } from './contenders/contender.js';
import { clone } from './contenders/snapshots.js';
import { firstDifference } from './measure/difference.js';
import { Driver } from './measure/driver.js';
import { checkRestores } from './measure/restores.js';
import { fillBlocks } from './runner/manual.js';
import { WORKLOADS } from './workloads/index.js';
import { SHAPES } from './workloads/shapes.js';
import { small, type Platformer } from './workloads/small.js';
import { PLAIN, type Workload } from './workloads/workload.js';

function play(workload: Workload, ticks: number) {
  const state = workload.create();
  for (let tick = 0; tick < ticks; tick++) workload.step(state, tick, PLAIN);
  return state;
}

test.each([...WORKLOADS, ...SHAPES])('$name plays the same twice, and changes each tick', (workload) => {
  const state = play(workload, 30);
  expect(firstDifference(play(workload, 30), state)).toBeUndefined();
  expect(firstDifference(play(workload, 29), state)).toBeDefined();
});

describe('the check of restores', () => {
  function check(contender: Contender, spoil: (history: History) => Partial<History>) {
    const run = contender.start(small);
    const driver = new Driver({ ...run, history: { ...run.history!, ...spoil(run.history!) } });
    driver.advance(100);
    checkRestores(driver, small, 2);
  }

  test('passes a right one', () => {
    expect(() => check(clone, () => ({}))).not.toThrow();
  });

  test('fails a seek that is a frame off', () => {
    expect(() => check(clone, (history) => ({ seek: (frame) => history.seek(frame + 1) }))).toThrow(/after a seek/);
  });

  test('fails a step back that does nothing', () => {
    expect(() => check(clone, () => ({ stepBackTo() {} }))).toThrow(/after a step back/);
  });

  test('fails a number that is wrong in its last bit', () => {
    const spoil = (history: History) => ({
      shown() {
        const state = history.shown() as Platformer;
        const number = Float64Array.of(state.entities[9].vel.x);
        new BigUint64Array(number.buffer)[0] ^= 1n;
        state.entities[9].vel.x = number[0];
        return state;
      },
    });
    expect(() => check(clone, spoil)).toThrow('game.entities.9.vel.x is ');
  });
});

const shared = {};

test.each([
  [{ x: -0 }, { x: 0 }, 'game.x is -0, not 0'],
  [{ y: 1, x: 1 }, { x: 1, y: 1 }, 'game has keys y,x, not keys x,y'],
  [{ x: 1, y: undefined }, { x: 1 }, 'game has keys x,y, not keys x'],
  [[1, 2, 3], [1, 2], 'game has 3 members, not 2 members'],
  [Float32Array.of(1, 2), Float32Array.of(1, 3), 'game.1 is 2, not 3'],
  [new Map([[1, new Set([2])]]), new Map([[1, new Set([3])]]), 'game.0.1.0 is 2, not 3'],
  [[{}, {}], [shared, shared], 'game.1 is a copy of an object that should be shared'],
])('difference %# is found and named', (actual, expected, words) => {
  expect(firstDifference(actual, expected)).toBe(words);
});

test('a run fills its own blocks of the manual, and leaves the other blocks and the words around them', () => {
  const block = (name, text) => `<!-- bench ${name} -->\n\n${text}\n\n<!-- end -->`;
  const manual = (first) => ['Words', block('a', first), 'More', block('b', 'old')].join('\n\n');
  expect(fillBlocks(manual('old'), new Map([['a', ['$1', '', 'new']]]))).toBe(manual('$1\n\nnew'));
});

test('the manual has a block for each section, and no other', () => {
  const names = [...readFileSync('docs/performance.md', 'utf8').matchAll(/<!-- bench (\S+) -->/g)].map(
    ([, name]) => name,
  );
  const sections = readdirSync('test/bench/sections').flatMap(
    (file) => /: Section<.*> = \{\s+name: '(.+)'/.exec(readFileSync(`test/bench/sections/${file}`, 'utf8'))?.[1] ?? [],
  );
  expect(names.sort()).toEqual([...sections, 'run', 'targets'].sort());
});
