import { mapColumns, type Columns } from '../workloads/columns.js';
import type { Platformer } from '../workloads/small.js';
import { PLAIN, type Entity, type Workload } from '../workloads/workload.js';
import { noEngine, type Contender, type Run } from './contender.js';

type World = Pick<Platformer, 'entities'> & Partial<Platformer>;

/** Keeps the whole state each tick. A restore is a new copy, since the game would write into the stored one. */
function keepSnapshots<State extends object, Saved>(
  workload: Workload,
  save: (state: State) => Saved,
  load: (saved: Saved) => State,
): Run {
  let state = workload.create() as State;
  const frames = [save(state)];
  const seek = (frame: number): void => {
    state = load(frames[frame]);
  };
  return {
    update(tick: number): void {
      workload.step(state, tick, PLAIN);
    },
    record(): void {
      frames.push(save(state));
    },
    history: { seek, stepBackTo: seek, shown: (): State => state },
  };
}

function copyEntity({ id, type, hp, alive, pos, vel }: Entity): Entity {
  return { id, type, hp, alive, pos: { x: pos.x, y: pos.y }, vel: { x: vel.x, y: vel.y } };
}

function copyWorld(world: World): World {
  const entities = world.entities.map(copyEntity);
  const { player, camera } = world;
  return player && camera ? { entities, player: { ...player }, camera: { ...camera } } : { entities };
}

function copyColumns(state: Columns): Columns {
  return mapColumns(state, (column: Float32Array): Float32Array => column.slice());
}

/** JSON would write a typed array as an object with a key for each index. */
function stringifyColumns(state: Columns): string {
  return JSON.stringify(mapColumns(state, (column: Float32Array): number[] => Array.from(column)));
}

function parseColumns(text: string): Columns {
  return mapColumns(
    JSON.parse(text) as Columns<number[]>,
    (column: number[]): Float32Array => new Float32Array(column),
  );
}

export const bare: Contender = {
  name: 'bare',
  role: 'baseline',
  start(workload: Workload): Run {
    const state = workload.create();
    return {
      update(tick: number): void {
        workload.step(state, tick, PLAIN);
      },
    };
  },
};

export const handCopy: Contender = {
  name: 'hand-copy',
  role: 'baseline',
  obstacle: noEngine("it would have to know the engine's internals"),
  start: (workload: Workload): Run =>
    workload.kind === 'columns'
      ? keepSnapshots(workload, copyColumns, copyColumns)
      : keepSnapshots(workload, copyWorld, copyWorld),
};

export const clone: Contender = {
  name: 'structuredClone',
  role: 'peer',
  start: (workload: Workload): Run => keepSnapshots<object, object>(workload, structuredClone, structuredClone),
};

export const json: Contender = {
  name: 'JSON',
  role: 'peer',
  obstacle: noEngine('the state has cycles'),
  start: (workload: Workload): Run =>
    workload.kind === 'columns'
      ? keepSnapshots(workload, stringifyColumns, parseColumns)
      : keepSnapshots<object, string>(workload, JSON.stringify, JSON.parse),
};
