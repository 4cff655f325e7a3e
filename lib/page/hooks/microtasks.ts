// A library such as React notes that it has queued a microtask, and queues no other until that one has run. In rewritten
// code that note is rewound, so the microtask must be too, or the library would wait for ever.
import { rewrittenCode } from '../../base/rewritten.js';
import { isToolRunning, page } from '../page.js';
import type { Microtask } from '../state.js';
import { hookMethod } from '../turns/patch.js';

const { queueMicrotask } = globalThis;

export function hookMicrotasks(): void {
  hookMethod(
    window,
    'queueMicrotask',
    (real) =>
      function (...args) {
        const [callback] = args;
        const isRewritten = typeof callback === 'function' && rewrittenCode()?.scopeOf(callback) !== undefined;
        if (!isRewritten || !page.attachment || isToolRunning()) return real.apply(this, args);
        const microtask = { callback: callback as () => void };
        (page.state.microtasks ??= new Set()).add(microtask);
        return queue(microtask);
      },
  );
}

/** Call it when the game goes on from a restored frame. */
export function requeueMicrotasks(): void {
  page.state.microtasks?.forEach(queue);
}

/** A restore in the meantime cancels it. */
function queue(microtask: Microtask): void {
  const { callback } = microtask;
  queueMicrotask(() => page.state.microtasks?.delete(microtask) && callback());
}
