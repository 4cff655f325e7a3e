import { firstValueFrom } from 'rxjs';
import { createRewind } from 'tickback';
import { clientOf } from '../../lib/inspector/inspector.js';
import { inspectRewind } from '../../lib/inspector/live/inspect-rewind.js';
import { METHODS } from '../../lib/inspector/methods.js';

const throughJson = (value) => JSON.parse(JSON.stringify(value));

/** The same inspector with every argument, result and status sent through JSON, as a socket would. Files pass as they are. */
export function overJson(inspector) {
  const call = async (name, args, signal) => throughJson(await inspector[name](throughJson(args), signal));
  const status = async () => throughJson(await firstValueFrom(inspector.status$));
  return { ...inspector, ...clientOf(METHODS, call), save: inspector.save, load: inspector.load, status };
}

export function inspected(state, update = () => {}, { options = {}, ...inspectOptions } = {}) {
  const rewind = createRewind({ seed: 1, ...options });
  const game = rewind.track('game', state);
  const tick = rewind.loop((...args) => update(game, rewind, ...args));
  const run = (ticks, ...args) => {
    for (let count = 0; count < ticks; count++) tick(...args);
  };
  return { rewind, game, run, inspector: overJson(inspectRewind(rewind, inspectOptions)) };
}

/** Asks until the whole history has been read. */
export async function whole(ask) {
  for (;;) {
    const answer = await ask();
    if (answer.progress === 1) return answer;
  }
}

export const ALL = { from: 0, to: 500 };
