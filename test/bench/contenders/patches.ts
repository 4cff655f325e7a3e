import { applyPatches, enableArrayMethods, enablePatches, produceWithPatches, setAutoFreeze, type Patch } from 'immer';
import { createTravels } from 'travels';
import { mapColumns, type Columns } from '../workloads/columns.js';
import { dense100k } from '../workloads/crowds.js';
import { PLAIN, type Workload } from '../workloads/workload.js';
import { KEYFRAME_EVERY, noEngine, type Contender, type Run } from './contender.js';

const obstacle = noEngine('it needs a tree, and the state has cycles');

/** Neither library drafts a typed array, so columns become plain arrays. */
function createDraftable(workload: Workload): object {
  const state = workload.create();
  if (workload.kind !== 'columns') return state;
  return mapColumns(state as Columns, (column: Float32Array): number[] => Array.from(column));
}

export const immer: Contender = {
  name: 'immer',
  role: 'peer',
  obstacle,
  start(workload: Workload): Run {
    enablePatches();
    // Both are its switches for speed: a splice drafts no member, and no result is frozen.
    enableArrayMethods();
    setAutoFreeze(false);
    let state = createDraftable(workload);
    const keyframes = [state];
    /** At `n`, the patches between frames `n` and `n + 1`. */
    const redo: Patch[][] = [];
    const undo: Patch[][] = [];
    return {
      update(tick: number): void {
        [state, redo[tick], undo[tick]] = produceWithPatches(state, (draft: object): void => {
          workload.step(draft, tick, PLAIN);
        });
        if (redo.length % KEYFRAME_EVERY === 0) keyframes.push(state);
      },
      history: {
        seek(frame: number): void {
          const keyframe = Math.floor(frame / KEYFRAME_EVERY);
          state = applyPatches(keyframes[keyframe], redo.slice(keyframe * KEYFRAME_EVERY, frame).flat());
        },
        stepBackTo(frame: number): void {
          state = applyPatches(state, undo[frame]);
        },
        shown: (): object => state,
      },
    };
  },
};

export const travels: Contender = {
  name: 'travels',
  role: 'peer',
  obstacle: (workload: Workload): string | undefined =>
    workload === dense100k ? 'undoing this many patches overflows the call stack' : obstacle(workload),
  start(workload: Workload): Run {
    const store = createTravels(createDraftable(workload), { maxHistory: 100_000, warnOnUnsupportedState: false });
    return {
      update(tick: number): void {
        store.setState((draft: object): void => {
          workload.step(draft, tick, PLAIN);
        });
      },
      history: {
        seek(frame: number): void {
          store.go(frame);
        },
        stepBackTo(): void {
          store.back();
        },
        shown: (): object => store.getState(),
      },
    };
  },
};
