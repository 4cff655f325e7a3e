import Matter from 'matter-js';
import { fraction } from './chance.js';
import type { Workload } from './workload.js';

const { Bodies, Common, Composite, Engine } = Matter;

const BODIES = 200;
const PER_ROW = 20;
const SPACING = 36;

/** Boxes and balls by turns, out of line so that they tumble. */
function createBody(_: unknown, index: number): Matter.Body {
  const x = 50 + (index % PER_ROW) * SPACING + fraction(index, 1) * 8;
  const y = 500 - Math.floor(index / PER_ROW) * SPACING;
  const size = 18 + fraction(index, 2) * 10;
  return index % 2 === 0 ? Bodies.rectangle(x, y, size, size) : Bodies.circle(x, y, size / 2);
}

export const matter: Workload<Matter.Engine> = {
  name: 'matter',
  kind: 'engine',
  ticks: 200,
  create(): Matter.Engine {
    // Ids and colours come from counters in the module, which would make a second game differ from the first.
    Object.assign(Common, { _nextId: 0, _seed: 0 });
    const engine = Engine.create();
    Composite.add(engine.world, [
      Bodies.rectangle(400, 630, 900, 60, { isStatic: true }),
      Bodies.rectangle(-30, 300, 60, 720, { isStatic: true }),
      Bodies.rectangle(830, 300, 60, 720, { isStatic: true }),
      ...Array.from({ length: BODIES }, createBody),
    ]);
    return engine;
  },
  step(engine: Matter.Engine): void {
    Engine.update(engine, 1000 / 60);
    // The engine notes how long the step took by the wall clock: its one value that differs between runs.
    engine.timing.lastElapsed = 0;
  },
};
