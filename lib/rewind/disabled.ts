import type { Observable } from 'rxjs';
import { TickbackError } from '../base/errors.js';
import { Hooks } from '../base/hooks.js';
import { freshSeed, randomAt } from '../base/random.js';
import type { Rewind, RewindOptions } from './api.js';

export function refuse(): never {
  throw new TickbackError('DISABLED', 'Recording is off. Remove enabled: false, or the alias to tickback/off.');
}

/** A rewind that records nothing. Whatever a game calls in its loop works; whatever needs a history says so. */
export function createDisabledRewind(
  { seed = freshSeed(), tickRate = 60 }: RewindOptions,
  empty: Observable<never>,
): Rewind {
  const start = performance.now();
  const [before, after] = [new Hooks(), new Hooks()];
  let draws = 0;
  let current: (...args: never[]) => unknown;
  const nothing = (): undefined => undefined;
  const none = (): never[] => [];

  return {
    track: (_, root) => root,
    proxy: (_, root) => root,
    bind: nothing,
    untrack: nothing,
    record: () => after.run(),
    loop<Args extends unknown[], Result>(update: (...args: Args) => Result): (...args: Args) => Result {
      current = update as typeof current;
      return function (this: unknown, ...args: Args): Result {
        before.run();
        const result = Reflect.apply(current, this, args) as Result;
        after.run();
        return result;
      };
    },
    beginUpdate: nothing,
    beforeUpdate: (hook) => before.add(hook),
    afterUpdate: (hook) => after.add(hook),
    pause: nothing,
    seek: refuse,
    step: nothing,
    play: nothing,
    resume: nothing,
    frame: -1,
    paused: false,
    replaying: false,
    history: {
      first: 0,
      last: -1,
      bytes: 0,
      tickRate,
      label: undefined,
      crash: undefined,
      lost: [],
      bookmarks: [],
      withoutState: none,
      get: refuse,
      series: none,
      changes: none,
      diff: refuse,
      find: nothing,
      plotNames: none,
      plot: none,
      logs: none,
      inputs: refuse,
      costs: none,
      coverage: none,
    },
    discarded: undefined,
    frame$: empty,
    observe: () => empty,
    input: (_, read) => read,
    random: () => randomAt(seed, draws++),
    now: () => performance.now() - start,
    replay: refuse,
    fill: refuse,
    why: refuse,
    writes: refuse,
    breakWhen: () => nothing,
    plot: nothing,
    enablePlots: nothing,
    log: nothing,
    bookmark: nothing,
    draw: nothing,
    enableLayers: nothing,
    setProjection: () => nothing,
    save: refuse,
    load: refuse,
    dispose: nothing,
  };
}
