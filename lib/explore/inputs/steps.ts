import { describeControl } from './controls.js';
import type { Input } from './input.js';
import type { InputShape } from './learn.js';

/** Inputs as steps that a person can follow: `hold right for 40 frames`, `press jump`. */
export function stepsOf({ controls }: InputShape, inputs: readonly Input[]): string[] {
  const stretches: { buttons: string; values: string; frames: number }[] = [];
  for (const input of inputs) {
    const [buttons, values] = [true, false].map((areButtons) => {
      const some = controls.filter(({ isButton }) => isButton === areButtons);
      return some.flatMap((control) => describeControl(control, input) || []).join(' and ');
    });
    const last = stretches.at(-1);
    if (last?.buttons === buttons && last.values === values) last.frames++;
    else stretches.push({ buttons, values, frames: 1 });
  }
  return stretches.map(({ buttons, values, frames }) => {
    const length = frames === 1 ? '1 frame' : `${frames} frames`;
    if (!buttons) return values ? `give ${values} for ${length}` : `wait ${length}`;
    return `${frames === 1 ? `press ${buttons}` : `hold ${buttons} for ${length}`}${values && `, with ${values}`}`;
  });
}
