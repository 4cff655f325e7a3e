// A scene for each adapter. Engines are imported on demand, since every cell's process loads this module.
import type { Rewind } from 'tickback';
import { fraction } from './chance.js';

export interface EngineScene {
  readonly name: string;
  readonly holds: string;
  /** Builds the scene on a rewind, and returns its update. */
  start(rewind: Rewind): Promise<() => void>;
}

const BODIES = 100;
const ENTITIES = 1000;

const repeat = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** In body widths: a loose grid above the floor. */
const refOf = (index: number): { x: number; y: number; z: number } => ({
  x: (index % 20) * 1.5 + fraction(index, 1) * 0.4,
  y: 1 + Math.floor(index / 20) * 1.2,
  z: 0,
});

/** Each tick one body is thrown up, so that the pile never sleeps. */
function stirring<Body>(rewind: Rewind, bodies: Body[], toss: (body: Body) => void, step: () => void): () => void {
  const clock = rewind.track('clock', { ticks: 0 });
  return (): void => {
    toss(bodies[(clock.ticks++ * 37) % BODIES]);
    step();
  };
}

async function matter(rewind: Rewind): Promise<() => void> {
  const { Bodies, Body, Composite, Engine } = (await import('matter-js')).default;
  const { trackMatter } = await import('tickback/adapters/matter');
  const engine = Engine.create();
  const bodies = repeat(BODIES, refOf).map(({ x, y }) => Bodies.rectangle(x * 30, y * -30, 30, 30));
  Composite.add(engine.world, [Bodies.rectangle(0, 0, 6000, 30, { isStatic: true }), ...bodies]);
  trackMatter(rewind, 'physics', engine);
  return stirring(
    rewind,
    bodies,
    (body) => Body.setVelocity(body, { x: 0, y: -3 }),
    () => Engine.update(engine, 1000 / 60),
  );
}

async function planck(rewind: Rewind): Promise<() => void> {
  const { Box, World } = await import('planck');
  const { trackPlanck } = await import('tickback/adapters/planck');
  const world = new World({ gravity: { x: 0, y: -10 } });
  world.createBody().createFixture(new Box(100, 0.5));
  const bodies = repeat(BODIES, refOf).map(({ x, y }) => world.createDynamicBody({ position: { x, y } }));
  for (const body of bodies) body.createFixture(new Box(0.5, 0.5), { density: 1 });
  trackPlanck(rewind, 'physics', world);
  return stirring(
    rewind,
    bodies,
    (body) => body.setLinearVelocity({ x: 0, y: 4 }),
    () => world.step(1 / 60),
  );
}

async function rapier(
  rewind: Rewind,
  { default: RAPIER }: typeof import('@dimforge/rapier3d-compat'),
): Promise<() => void> {
  const { trackRapier } = await import('tickback/adapters/rapier');
  await RAPIER.init();
  const world = new RAPIER.World({ x: 0, y: -10, z: 0 });
  world.createCollider(RAPIER.ColliderDesc.cuboid(100, 0.5, 100));
  const bodies = repeat(BODIES, refOf).map(({ x, y, z }) =>
    world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(x, y, z)),
  );
  for (const body of bodies) world.createCollider(RAPIER.ColliderDesc.cuboid(0.5, 0.5, 0.5), body);
  trackRapier(rewind, 'physics', world);
  return stirring(
    rewind,
    bodies,
    (body) => body.setLinvel({ x: 0, y: 4, z: 0 }, true),
    () => world.step(),
  );
}

async function bitecs(rewind: Rewind): Promise<() => void> {
  const { addEntity, createWorld, query } = await import('bitecs');
  const { trackBitecs } = await import('tickback/adapters/bitecs');
  const column = (salt: number): Float32Array =>
    Float32Array.from({ length: ENTITIES + 1 }, (_, id) => fraction(id, salt));
  const Position = { x: column(1), y: column(2) };
  const Velocity = { x: column(3), y: column(4) };
  const world = createWorld();
  repeat(ENTITIES, () => addEntity(world, Position, Velocity));
  trackBitecs(rewind, 'ecs', world, { Position, Velocity });
  return (): void => {
    for (const entity of query(world, [Position, Velocity])) {
      Position.x[entity] += Velocity.x[entity];
      Position.y[entity] += Velocity.y[entity];
    }
  };
}

async function immer(rewind: Rewind): Promise<() => void> {
  const { produce } = await import('immer');
  const { trackImmer } = await import('tickback/adapters/immer');
  let state = { ticks: 0, units: repeat(ENTITIES, refOf) };
  trackImmer(
    rewind,
    'game',
    () => state,
    (restored) => (state = restored),
  );
  return (): void => {
    state = produce(state, (draft) => {
      const first = draft.ticks++ * 10;
      for (let index = first; index < first + 10; index++) draft.units[index % ENTITIES].x += 1;
    });
  };
}

async function rxjs(rewind: Rewind): Promise<() => void> {
  const { BehaviorSubject, Subject } = await import('rxjs');
  const { recordObservable, trackSubject } = await import('tickback/adapters/rxjs');
  const score$ = new BehaviorSubject(0);
  const hits$ = new Subject<{ points: number }>();
  trackSubject(rewind, 'score', score$);
  recordObservable(rewind, 'hits', hits$).subscribe(({ points }) => score$.next(score$.value + points));
  return (): void => hits$.next({ points: score$.value % 7 || 1 });
}

const PILE = `${BODIES} boxes`;

export const ENGINE_SCENES: readonly EngineScene[] = [
  { name: 'matter', holds: PILE, start: matter },
  { name: 'planck', holds: PILE, start: planck },
  // The 2D package takes the same calls, and ignores each `z`.
  {
    name: 'rapier2d',
    holds: PILE,
    start: async (rewind) => rapier(rewind, (await import('@dimforge/rapier2d-compat')) as never),
  },
  { name: 'rapier3d', holds: PILE, start: async (rewind) => rapier(rewind, await import('@dimforge/rapier3d-compat')) },
  { name: 'bitecs', holds: '1,000 moving entities', start: bitecs },
  { name: 'immer', holds: '10 of 1,000 units change', start: immer },
  { name: 'rxjs', holds: 'one subject, one event a tick', start: rxjs },
];
