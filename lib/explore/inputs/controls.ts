// A control is one thing that a player can change: a button, a choice or a number in a range.
import { type Input, type Place, textOf, valueAt, withValue } from './input.js';

export interface Control {
  /** As a person would call it: `jump`, `ArrowLeft`, `aim.x`. */
  readonly name: string;
  readonly place: Place;
  /** For a key in a Set or a list of keys, which is what lies at `place`. Its value is whether it is in there. */
  readonly member?: string | number;
  /** The values of a button or a choice. Without them it is a number from `min` to `max`. */
  readonly options?: readonly unknown[];
  readonly range?: { readonly min: number; readonly max: number; readonly isWhole: boolean };
  readonly isButton: boolean;
  /** The recording never lets go of this button. It may be a switch such as `hasFocus`, so it is mostly left on. */
  readonly isAlwaysOn?: boolean;
  /** Its value when the player lets go, if it has one. */
  readonly rest?: { readonly value: unknown };
  /** For a choice that is held like a button: its value in words, such as `mouse at 120, 40`. */
  readonly describe?: (value: unknown) => string;
}

export function readControl({ place, member, isButton }: Control, input: Input): unknown {
  const value = valueAt(input, place);
  if (member === undefined) return isButton ? Boolean(value) : value;
  return value instanceof Set ? value.has(member) : Array.isArray(value) && value.includes(member);
}

export function withControl({ place, member }: Control, input: Input, value: unknown): Input {
  if (member === undefined) return withValue(input, place, value);
  const keys = valueAt(input, place) as Iterable<unknown> | undefined;
  const changed = [...(keys ?? [])].filter((key) => key !== member).concat(value ? [member] : []);
  return withValue(input, place, keys instanceof Set ? new Set(changed) : changed);
}

/** What the player does with a control in a tick, in words. It is empty for a control at rest. */
export function describeControl(control: Control, input: Input): string {
  const value = readControl(control, input);
  const { name, rest, isButton, describe } = control;
  const text = textOf(value);
  if (rest && text === textOf(rest.value)) return '';
  return isButton ? name : (describe?.(value) ?? `${name} = ${text}`);
}
