// Clocks, chance, timers and animation callbacks.
import { dateStandIn, disguise } from '../../../base/stand-ins.js';
import { type Callback, createPending, createTimer, type Pending } from '../../turns/callbacks.js';
import { hookAccessor, hookMethod } from '../../turns/patch.js';
import type { Recorder } from '../recorder.js';

/** Tells a replay that this source of time or chance is recorded, and so is not the cause of a divergence. */
const RECORDED = Symbol.for('tickback.recorded');

export function hookTime(recorder: Recorder): void {
  const dateNow = (): number => Math.floor(recorder.now() + recorder.dateOffset);
  replace(Math, 'random', () => recorder.random());
  replace(Performance.prototype, 'now', () => recorder.now());
  replace(Date, 'now', dateNow);
  globalThis.Date = Date.prototype.constructor = dateStandIn(Date, dateNow);
  hookAccessor(AnimationTimeline.prototype, 'currentTime', (get) => ({
    get(): unknown {
      return this === document.timeline && recorder.touch() ? recorder.frameTime() : get.call(this);
    },
  }));

  // These stay really random. Their results are logged.
  hookMethod(
    Crypto.prototype,
    'randomUUID',
    (real) =>
      function () {
        return recorder.reads.read('randomUUID', () => real.call(this));
      },
  );
  hookMethod(
    Crypto.prototype,
    'getRandomValues',
    (real) =>
      function (array) {
        const { buffer, byteOffset, byteLength } = real.call(this, array) as Uint8Array;
        const bytes = new Uint8Array(buffer, byteOffset, byteLength);
        bytes.set(recorder.reads.read('getRandomValues', () => bytes.slice()).subarray(0, byteLength));
        return array;
      },
  );
}

export function hookTimers(recorder: Recorder): void {
  const { callbacks } = recorder;
  const changed = (id: number): number => {
    if (!recorder.player && !recorder.debugger?.isRepeating()) recorder.scheduler.callbackChanged(id);
    return id;
  };
  const add = <T extends Pending>(table: Map<number, T>, pending: T): number => {
    table.set(callbacks.nextId, pending);
    return changed(callbacks.nextId++);
  };
  const hookCancel = (name: string, table: () => Map<number, Pending>): void =>
    hookMethod(window, name, (cancel) => (given) => {
      const id = (given as number) | 0;
      if (table().delete(id)) changed(id);
      else cancel.call(window, id);
    });

  for (const [name, repeats] of Object.entries({ setTimeout: false, setInterval: true }))
    hookMethod(
      window,
      name,
      () =>
        (...given) =>
          add(callbacks.timers, createTimer(given, repeats, recorder.turnTime())),
    );
  hookMethod(window, 'requestAnimationFrame', (request) => (callback) => {
    // The browser throws the right error for a callback that is no function.
    if (typeof callback !== 'function') return request.call(window, callback);
    recorder.touch();
    return add(callbacks.animationFrames, createPending(callback as Callback));
  });
  hookCancel('clearTimeout', () => callbacks.timers);
  hookCancel('clearInterval', () => callbacks.timers);
  hookCancel('cancelAnimationFrame', () => callbacks.animationFrames);
}

function replace<Key extends string>(owner: Record<Key, () => number>, key: Key, source: () => number): void {
  owner[key] = Object.defineProperty(disguise(source, owner[key]), RECORDED, { value: true });
}
