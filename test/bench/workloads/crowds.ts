import { fraction, hash, movers } from './chance.js';
import { DT, GRAVITY, createEntities, createEntity, fall, fallAll, fly } from './physics.js';
import type { Entity, Factory, Workload } from './workload.js';

export interface Crowd {
  entities: Entity[];
}

const SPAWNS_PER_TICK = 20;

function crowd(name: string, count: number, ticks: number, step: Workload<Crowd>['step']): Workload<Crowd> {
  return { name, kind: 'entities', ticks, create: (): Crowd => ({ entities: createEntities(count) }), step };
}

export const sparseMovers = movers(10_000, 100);

export const sparse = crowd('sparse', 10_000, 2400, ({ entities }: Crowd, tick: number): void => {
  const moving = sparseMovers(tick);
  for (let index = 0; index < moving.length; index++) fall(entities[moving[index]]);
});

/** Long enough to fill the default budget, so that evictions are among the timed ticks. */
export const dense = crowd('dense', 10_000, 2000, ({ entities }: Crowd): void => {
  fallAll(entities);
});

export const dense100k: Workload<Crowd> = { ...crowd('dense-100k', 100_000, 120, dense.step), maxBytes: 2 ** 30 };

export const noisy = crowd('noisy', 10_000, 480, ({ entities }: Crowd, tick: number): void => {
  for (let index = 0, count = entities.length; index < count; index++) {
    const entity = entities[index];
    const { vel } = entity;
    const vx = vel.x * 0.99 + (fraction(index, tick) - 0.5) * 20;
    const vy = vel.y + GRAVITY * DT + (fraction(tick, index) - 0.5) * 20;
    vel.x = vx;
    fly(entity, vx, vy);
  }
});

export const churn = crowd('churn', 1000, 1200, ({ entities }: Crowd, tick: number, make: Factory): void => {
  const firstId = 1000 + tick * SPAWNS_PER_TICK;
  for (let nth = 0; nth < SPAWNS_PER_TICK; nth++) entities.splice(hash(tick, nth) % entities.length, 1);
  for (let nth = 0; nth < SPAWNS_PER_TICK; nth++) entities.push(make.entity(createEntity(firstId + nth)));
  fallAll(entities);
});

/** Moves as dense does, in the style of a vector library that returns a new object from each sum. */
export const fresh = crowd('fresh', 1000, 900, ({ entities }: Crowd, _tick: number, make: Factory): void => {
  for (let index = 0, count = entities.length; index < count; index++) {
    const entity = entities[index];
    const { pos } = entity;
    entity.pos = make.vector(pos.x, pos.y);
    fall(entity);
  }
});
