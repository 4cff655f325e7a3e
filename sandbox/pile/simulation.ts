import Matter from 'matter-js';
import type { Rewind } from 'tickback';

const { Bodies, Body, Common, Composite, Engine, Vector } = Matter;

export const VIEW = { width: 800, height: 450 };
export const BLAST_RADIUS = 130;
export const RIPPLE_TICKS = 24;

const COLORS = ['#ff9447', '#ffd166', '#3cb58d', '#4de1e8', '#b18cff', '#ff5d8f'];
const TABLE_TOP = 390;
const BOX = 36;
const PYRAMID_ROWS = 7;
/** Shapes rain down while there are fewer bodies than this. Past the most, a drop is ignored. */
const FEWEST_BODIES = 34;
const MOST_BODIES = 80;

export interface Poke {
  kind: 'blast' | 'drop';
  x: number;
  y: number;
}

export interface Scene {
  time: number;
  engine: Matter.Engine;
  ripples: { x: number; y: number; bornAt: number }[];
}

export interface Pile {
  scene: Scene;
  /** Runs one tick, unless the rewind is paused. Pokes are its argument, so they are recorded as inputs. */
  tick(pokes: readonly Poke[]): void;
}

/** Builds a pile of matter-js bodies on a rewind, with no adapter. It needs no DOM. */
export function createPile(rewind: Rewind): Pile {
  const scene: Scene = { time: 0, engine: Engine.create(), ripples: [] };
  const table = Bodies.rectangle(VIEW.width / 2, TABLE_TOP + 10, 600, 20, {
    isStatic: true,
    render: { fillStyle: '#5b4c94' },
  });
  Composite.add(scene.engine.world, [table, ...pyramid()]);

  // `lastElapsed` is how long the last update took by the wall clock, which no replay could repeat.
  rewind.track('pile', scene, { ignore: ['lastElapsed'] });
  // Matter keeps its id counters and its random seed on these two modules.
  const isMatters = (value: object): boolean => [Common, Body].some((module) => Object.values(module).includes(value));
  rewind.track('matter', { Common, Body }, { ignore: ['_nowStartTime'], harmless: isMatters });

  const random = (): number => rewind.random();
  return { scene, tick: rewind.loop((pokes: readonly Poke[]) => update(scene, pokes, random)) };
}

function pyramid(): Matter.Body[] {
  const boxes: Matter.Body[] = [];
  for (let row = 0; row < PYRAMID_ROWS; row++) {
    const count = PYRAMID_ROWS - row;
    for (let i = 0; i < count; i++) {
      const x = VIEW.width / 2 + (i - (count - 1) / 2) * (BOX + 3);
      const render = { fillStyle: COLORS[row % COLORS.length] };
      boxes.push(Bodies.rectangle(x, TABLE_TOP - (row + 0.5) * BOX, BOX, BOX, { render }));
    }
  }
  return boxes;
}

function update(scene: Scene, pokes: readonly Poke[], random: () => number): void {
  const { engine, ripples } = scene;
  const { world } = engine;
  scene.time++;
  for (const poke of pokes) {
    if (poke.kind === 'blast') blast(scene, poke);
    else if (world.bodies.length < MOST_BODIES) Composite.add(world, randomShape(poke.x, poke.y, random));
  }
  if (scene.time % 30 === 0 && world.bodies.length < FEWEST_BODIES) {
    Composite.add(world, randomShape(200 + random() * 400, -30, random));
  }

  Engine.update(engine, 1000 / 60);

  for (const body of world.bodies.filter(({ position }) => position.y > VIEW.height + 60))
    Composite.remove(world, body);
  while (ripples.length > 0 && scene.time - ripples[0].bornAt >= RIPPLE_TICKS) ripples.shift();
}

function randomShape(x: number, y: number, random: () => number): Matter.Body {
  const render = { fillStyle: COLORS[Math.floor(random() * COLORS.length)] };
  const sides = 3 + Math.floor(random() * 5);
  return Bodies.polygon(x, y, sides, 17 + random() * 10, { angle: random() * Math.PI, restitution: 0.3, render });
}

function blast({ engine, ripples, time }: Scene, { x, y }: Poke): void {
  ripples.push({ x, y, bornAt: time });
  for (const body of engine.world.bodies) {
    const away = Vector.sub(body.position, { x, y });
    const strength = 1 - Vector.magnitude(away) / BLAST_RADIUS;
    if (body.isStatic || strength <= 0) continue;
    // Some lift makes bodies fly, where a push along the table would only slide them.
    const push = Vector.add(Vector.normalise(away), { x: 0, y: -0.8 });
    Body.setVelocity(body, Vector.add(body.velocity, Vector.mult(push, strength * 12)));
  }
}
