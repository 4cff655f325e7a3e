import { describeControl } from './controls.js';
import type { Input } from './input.js';
import type { InputShape } from './learn.js';

const MAX_CONSTANTS = 6;

/** Inputs as steps that a person can follow: `hold right for 40 frames`, `press jump`. */
export function stepsOf({ controls, constants }: InputShape, inputs: readonly Input[]): string[] {
  const stretches: { buttons: string; values: string; frames: number }[] = [];
  for (const input of inputs) {
    const [buttons, values] = [true, false].map((areButtons) => {
      const some = controls.filter(({ isButton, describe }) => (isButton || describe !== undefined) === areButtons);
      return some.flatMap((control) => describeControl(control, input) || []).join(' and ');
    });
    const last = stretches.at(-1);
    if (last?.buttons === buttons && last.values === values) last.frames++;
    else stretches.push({ buttons, values, frames: 1 });
  }
  const steps = stretches.map(({ buttons, values, frames }) => {
    const length = frames === 1 ? '1 frame' : `${frames} frames`;
    if (!buttons) return values ? `give ${values} for ${length}` : `wait ${length}`;
    return `${frames === 1 ? `press ${buttons}` : `hold ${buttons} for ${length}`}${values && `, with ${values}`}`;
  });
  if (constants.length === 0) return steps;
  const named =
    constants.length > MAX_CONSTANTS ? [...constants.slice(0, MAX_CONSTANTS), 'the rest as recorded'] : constants;
  return [`keep ${named.join(' and ')} throughout`, ...steps];
}
