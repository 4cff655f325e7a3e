import { tracked, type Tracked } from '../../../lib/index.js';
import { sparse, sparseMovers, type Crowd } from '../workloads/crowds.js';
import { DT, GRAVITY, aboveFloor, pastWall, rebound } from '../workloads/physics.js';
import type { Entity, Vector } from '../workloads/workload.js';

type TrackedVector = Record<keyof Vector, Tracked<number>>;

interface TrackedEntity extends Pick<Entity, 'id' | 'type' | 'alive'> {
  hp: Tracked<number>;
  pos: TrackedVector;
  vel: TrackedVector;
}

/** The sparse workload, with `tracked` for each number that a game would change. */
export interface TrackedCrowd {
  entities: TrackedEntity[];
}

function trackVector({ x, y }: Vector): TrackedVector {
  return { x: tracked(x), y: tracked(y) };
}

function trackEntity({ id, type, hp, alive, pos, vel }: Entity): TrackedEntity {
  return { id, type, hp: tracked(hp), alive, pos: trackVector(pos), vel: trackVector(vel) };
}

function plainVector({ x, y }: TrackedVector): Vector {
  return { x: x.value, y: y.value };
}

function plainEntity(entity: TrackedEntity): Entity {
  return { ...entity, hp: entity.hp.value, pos: plainVector(entity.pos), vel: plainVector(entity.vel) };
}

export function createTrackedCrowd(): TrackedCrowd {
  return { entities: sparse.create().entities.map(trackEntity) };
}

export function plainCrowd({ entities }: TrackedCrowd): Crowd {
  return { entities: entities.map(plainEntity) };
}

export function stepTrackedCrowd({ entities }: TrackedCrowd, tick: number): void {
  const moving = sparseMovers(tick);
  for (let index = 0; index < moving.length; index++) {
    const { pos, vel } = entities[moving[index]];
    const vy = vel.y.value + GRAVITY * DT;
    const y = pos.y.value + vy * DT;
    pos.x.value += vel.x.value * DT;
    pos.y.value = aboveFloor(y);
    vel.y.value = rebound(y, vy);
    if (pastWall(pos.x.value)) vel.x.value = -vel.x.value;
  }
}
