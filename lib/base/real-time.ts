/** Taken once at load, so that they stay real while a rewind or a page adapter patches the globals. */
export const realNow: () => number = performance.now.bind(performance);
export const realDateNow: () => number = Date.now;
