type Scope = Pick<
  Window,
  'requestAnimationFrame' | 'cancelAnimationFrame' | 'setTimeout' | 'setInterval' | 'clearTimeout'
>;

const scope = globalThis as unknown as Partial<Scope>;

/** The browser's own timers, taken before the hooks go in. Outside a page some are missing, and none is used. */
export const real = {
  requestAnimationFrame: scope.requestAnimationFrame?.bind(scope),
  cancelAnimationFrame: scope.cancelAnimationFrame?.bind(scope),
  setTimeout: scope.setTimeout?.bind(scope),
  setInterval: scope.setInterval?.bind(scope),
  clearTimeout: scope.clearTimeout?.bind(scope),
} as Scope;

export const realNow: () => number = performance.now.bind(performance);
export const realDateNow: () => number = Date.now;
export const realRandom: () => number = Math.random;
export const { addEventListener: realListen, removeEventListener: realUnlisten } = EventTarget.prototype;
