import { isRecord } from '../../base/check.js';
import { describe, messageOf, TickbackError } from '../../base/errors.js';
import { type Control, readControl, withControl } from './controls.js';
import { copierOf, type Input } from './input.js';
import type { InputShape } from './learn.js';

/**
 * Makes the inputs that the explorer holds next: the update's arguments, or those and the answer of each `rewind.input`
 * by its name. `frames` says for how long, where the explorer should not choose. Draw from `random` only.
 */
export type InputGenerator = (
  random: () => number,
) => unknown[] | { args?: unknown[]; answers?: Record<string, unknown>; frames?: number };

export interface Hold {
  readonly input: Input;
  readonly ticks: number;
}

/** The longest hold of a run is one of these. Long holds cross a level, and short ones take its corners. */
const LONGEST_HOLDS = [3, 12, 32, 32, 80, 80];
const MAX_CACHED_INPUTS = 4096;

/** Presses keys at random, and holds them for a while. */
export class Bot {
  private longestHold = 1;
  /** In some runs only one control is used at a time, which suits a menu or a grid. */
  private isOneHanded = false;
  /** By the indexes of the controls' options. */
  private readonly cache = new Map<number, Input>();
  private readonly isCacheable: boolean;
  private readonly values: unknown[] = [];

  constructor(
    private readonly shape: InputShape,
    private readonly random: () => number,
    private readonly generator?: InputGenerator,
  ) {
    const combinations = shape.controls.reduce((count, { options }) => count * (options?.length ?? Infinity), 1);
    this.isCacheable = Number.isSafeInteger(combinations);
  }

  /** Picks a style of play, and takes over the controls as they are. */
  startRun(previous: Input | undefined): void {
    this.longestHold = this.pick(LONGEST_HOLDS);
    this.isOneHanded = this.random() < 0.4;
    const input = previous ?? this.shape.usual;
    this.shape.controls.forEach((control, index) => (this.values[index] = readControl(control, input)));
  }

  next(): Hold {
    const share = this.random();
    const ticks = 1 + Math.floor(share * Math.sqrt(share) * this.longestHold);
    return this.generator ? this.generate(this.generator, ticks) : { input: this.vary(), ticks };
  }

  /** The inputs of a run of so many ticks, with no hold longer than `longest`. */
  improvise(previous: Input | undefined, length: number, longest: number): Input[] {
    const inputs: Input[] = [];
    this.startRun(previous);
    while (inputs.length < length) {
      const { input, ticks } = this.next();
      inputs.push(...Array<Input>(Math.min(ticks, longest, length - inputs.length)).fill(input));
    }
    return inputs;
  }

  private vary(): Input {
    const { shape, values, random } = this;
    const { controls } = shape;
    const chosen = Math.floor(random() * controls.length);
    const pressChance = Math.min(0.4, 2 / controls.length);
    let key = 0;
    for (let index = 0; index < controls.length; index++) {
      const control = controls[index];
      const { rest, options, isButton, isAlwaysOn = false } = control;
      if (this.isOneHanded && rest && index !== chosen) values[index] = isAlwaysOn || rest.value;
      else if (this.isOneHanded && isButton) values[index] = random() < 0.9 !== isAlwaysOn;
      else if (index === chosen || random() < 0.4)
        values[index] = isButton ? random() < pressChance !== isAlwaysOn : this.draw(control);
      if (!options) continue;
      const option = Math.max(0, options.indexOf(values[index]));
      values[index] = options[option];
      key = key * options.length + option;
    }
    let input = this.cache.get(key);
    if (input) return input;
    input = controls.reduce((made, control, index) => withControl(control, made, values[index]), shape.usual);
    if (this.isCacheable && this.cache.size < MAX_CACHED_INPUTS) this.cache.set(key, input);
    return input;
  }

  /** A number is often at an end of its range or at rest, as a stick is. */
  private draw({ options, range, rest }: Control): unknown {
    if (!range) return this.pick(options!);
    const { min, max, isWhole } = range;
    if (this.random() < 0.4) return this.pick(rest ? [min, max, rest.value] : [min, max]);
    const value = min + this.random() * (max - min);
    return isWhole ? Math.round(value) : value;
  }

  private generate(generator: InputGenerator, ticks: number): Hold {
    const { usual } = this.shape;
    let made: ReturnType<InputGenerator>;
    const { random } = Math;
    // Under `patchGlobals`, a draw from Math.random would be taken from the game's own sequence.
    Math.random = this.random;
    try {
      made = generator(this.random);
    } catch (cause) {
      throw new TickbackError('BAD_GAME', `The generator of inputs threw: ${messageOf(cause)}. Mend it.`, { cause });
    } finally {
      Math.random = random;
    }
    const { args = usual.args, answers = {}, frames = ticks } = Array.isArray(made) ? { args: made } : (made ?? {});
    const hasKnownKeys = isRecord(made) && Object.keys(made).every((key) => /^(?:args|answers|frames)$/.test(key));
    const isValid = Array.isArray(args) && isRecord(answers) && Number.isSafeInteger(frames) && frames > 0;
    if (!(Array.isArray(made) || hasKnownKeys) || !isValid) {
      const message = `The generator of inputs returned ${describe(made)} that is no input. Return the update's arguments in an array, or { args, answers, frames }.`;
      throw new TickbackError('BAD_GAME', message);
    }
    const lists = Object.fromEntries(Object.entries(answers).map(([name, answer]) => [name, [answer]]));
    // A generator may fill the same object each time.
    return { input: copierOf({ ...usual, args, answers: { ...usual.answers, ...lists } })(), ticks: frames };
  }

  private pick<T>(list: readonly T[]): T {
    return list[Math.floor(this.random() * list.length)];
  }
}
