import { createRewind, type Rewind, type RewindOptions } from '../../../lib/index.js';
import { STATE_EVERY } from '../measure/stretches.js';
import { PLAIN, type Workload } from '../workloads/workload.js';
import type { Contender, History, Run } from './contender.js';
import { createTrackedCrowd, plainCrowd, stepTrackedCrowd } from './tracked-crowd.js';

function rewindFor({ maxBytes }: Workload, options: RewindOptions = {}): Rewind {
  return createRewind(maxBytes === undefined ? options : { ...options, maxBytes });
}

/** `shown` reads the game's own objects, so what gets checked is the restore and not only the store. */
function historyOf(rewind: Rewind, shown: () => unknown): History {
  return {
    first: (): number => rewind.history.first,
    bytes: (): number => rewind.history.bytes,
    seek(frame: number): void {
      rewind.seek(frame);
    },
    stepBackTo(): void {
      rewind.step(-1);
    },
    shown,
  };
}

function recordEachTick(rewind: Rewind, update: Run['update'], shown: () => unknown): Run {
  const record = (): void => {
    rewind.record();
  };
  record();
  return { update, record, history: historyOf(rewind, shown) };
}

function updating(workload: Workload, state: object): Run['update'] {
  return (tick: number): void => {
    workload.step(state, tick, PLAIN);
  };
}

function recording(name: string, way: 'track' | 'proxy'): Contender {
  return {
    name,
    role: 'tickback',
    start(workload: Workload): Run {
      const rewind = rewindFor(workload);
      const state = workload.create();
      return recordEachTick(rewind, updating(workload, rewind[way]('game', state)), (): object => state);
    },
  };
}

function looping(name: string, options: RewindOptions): Contender {
  return {
    name,
    role: 'tickback',
    start(workload: Workload): Run {
      const rewind = rewindFor(workload, options);
      const state = rewind.track('game', workload.create());
      return { update: rewind.loop(updating(workload, state)), history: historyOf(rewind, (): object => state) };
    },
  };
}

export const track = recording('tickback', 'track');
export const proxy = recording('tickback-proxy', 'proxy');
export const loop = looping('tickback-loop', {});
export const loopWithoutOutsideWrites = looping('tickback-loop-no-outsideWrites', { outsideWrites: false });

export const spaced: Contender = {
  ...looping('tickback-stateEvery-60', { stateEvery: STATE_EVERY }),
  batch: STATE_EVERY,
  leastTicks: (): number => STATE_EVERY * 10,
};

/** Plays sparse alone, the one workload that has a version with `tracked` fields. */
export const trackedOnly: Contender = {
  name: 'tickback-trackedOnly',
  role: 'tickback',
  start(workload: Workload): Run {
    const rewind = rewindFor(workload);
    const state = rewind.track('game', createTrackedCrowd(), { trackedOnly: true });
    const update = (tick: number): void => {
      stepTrackedCrowd(state, tick);
    };
    return recordEachTick(rewind, update, (): object => plainCrowd(state));
  },
};
