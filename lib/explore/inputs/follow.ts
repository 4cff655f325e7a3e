// Some of a tick's inputs depend on the tick before. Whatever joins two ticks that did not follow each other mends them.
import type { ActionState } from '../../base/actions.js';
import { type Input, valueAt, withValue } from './input.js';
import type { InputShape } from './learn.js';

type Actions = ActionState<string> | undefined;

/** Notes what the counters gained in each tick. A long or an empty frame may be what fails, so it must outlast a cut. */
export function addGains({ counters }: InputShape, recorded: Map<number, Input>): void {
  let previous: Input | undefined;
  for (const [frame, input] of counters.length > 0 ? recorded : []) {
    const gains = counters.map(({ place, step }) => {
      const gain = (valueAt(input, place) as number) - (valueAt(previous, place) as number);
      return Number.isNaN(gain) ? step : gain;
    });
    recorded.set(frame, { ...(previous = input), gains });
  }
}

/** `input` as it can come after `previous`. It is the same object if nothing needs mending. */
export function follow({ counters, actions, usual }: InputShape, previous: Input | undefined, input: Input): Input {
  for (let index = 0; index < counters.length; index++) {
    const { place, step } = counters[index];
    const before = valueAt(previous, place) as number | undefined;
    const gain = input.gains?.[index] ?? step;
    if (before !== undefined && (valueAt(input, place) as number) - before !== gain)
      input = withValue(input, place, before + gain);
  }
  for (const { place, names } of actions) {
    const [before, now] = [valueAt(previous, place) as Actions, valueAt(input, place) as Actions];
    for (const name of now ? names : []) {
      const [held, pressed, released] = [now!.held[name], now!.pressed[name], now!.released[name]];
      const wasDown = before?.held[name] ?? false;
      // After a tap within one tick, or a new press within one tick, the key may be either up or down.
      const mayBeUp = !wasDown || before!.released[name];
      const fitsDown = wasDown && (held ? pressed === released : released && !pressed);
      if (fitsDown || (mayBeUp && held === pressed && (held || !released))) continue;
      input = withValue(input, [...place, 'pressed', name], held && !wasDown);
      input = withValue(input, [...place, 'released', name], !held && wasDown);
    }
  }
  // The game may now ask an input that it did not ask in that tick.
  for (const name in usual.answers)
    if (!input.answers[name])
      input = withValue(input, ['answers', name], previous?.answers[name] ?? usual.answers[name]);
  return input;
}
