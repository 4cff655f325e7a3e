// Works out from recorded inputs what a player can do.
import { isObject } from '../../base/check.js';
import type { Control } from './controls.js';
import { hasFields, type Input, isTable, MAX_DEPTH, type Place, textOf, valueAt, withValue } from './input.js';

const MAX_OPTIONS = 256;
const MAX_CONTROLS = 256;
const MAX_TABLE_KEYS = 256;
/** Whole numbers in a range up to this wide are a choice, such as a direction. */
const MAX_CHOICE_RANGE = 16;
const DT_NAME = /^(?:dt|delta|delta_?(?:time|ms|seconds)|elapsed(?:time|ms)?|time_?step|frame_?time)$/i;
const NOTHING_PRESSED = /^(?:null|undefined|false|0|\[\]|\{ {2}\}|"(?:none|idle|wait|stop|stay|noop|\.)?")$/i;

/** A number that only grows, such as a timestamp. `step` is its usual gain in a tick. */
export interface Counter {
  readonly place: Place;
  readonly step: number;
}

export class InputShape {
  readonly controls: Control[] = [];
  readonly counters: Counter[] = [];
  /** Where an ActionState lies, and the names of its actions. */
  readonly actions: { readonly place: Place; readonly names: readonly string[] }[] = [];
  /** What is given in every tick and is not at rest, such as `move = "right"`. A `dt` is left out. */
  readonly constants: string[] = [];
  /** A tick with every input that the game has asked for, and its usual `dt`. */
  readonly usual: Input;

  constructor(
    inputs: readonly Input[],
    private readonly tickRate: number,
  ) {
    const partOf = <Key extends 'args' | 'answers' | 'writes'>(key: Key): Input[Key] => {
      const parts = inputs.map((input) => input[key]);
      return this.learnFields(parts, [key], key === 'args' ? [] : {}) as Input[Key];
    };
    const elapsed = Math.round(1e6 / tickRate);
    this.usual = { args: partOf('args'), answers: partOf('answers'), writes: partOf('writes'), elapsed };
  }

  /** `values` are those of one place, tick by tick. Returns the usual one. */
  private learn(values: readonly unknown[], place: Place): unknown {
    const isEach = (test: (value: unknown) => boolean): boolean => values.every(test);
    const given = values.filter((value) => value !== undefined);
    if (given.length > 0 && given.every((value) => typeof value === 'boolean')) {
      const isAlwaysOn = isEach((value) => value === true);
      this.add({ place, options: [false, true], isButton: true, isAlwaysOn, rest: { value: false } });
      return isAlwaysOn;
    }
    if (isEach(Number.isFinite)) return this.learnNumber(values as number[], place);
    if (isEach(isActionState)) return this.learnActions(values[0] as ActionFields, place);

    const isAnswers = place[0] === 'answers' && place.length === 2;
    const isArray = isEach(Array.isArray);
    const hasOneLength = isArray && isEach((value) => (value as unknown[]).length === (values[0] as unknown[]).length);
    if (isAnswers || (hasOneLength && place.length < MAX_DEPTH)) return this.learnFields(values, place, []);
    const keys = place.length < MAX_DEPTH && isEach(isTable) ? keysOfTables(values as Table[]) : undefined;
    if (keys) {
      const valuesAt = (key: string | number): unknown[] => values.map((table) => valueAt(table, [key]));
      return keys.reduce(
        (usual, key) => withValue(usual, [key], this.learn(valuesAt(key), [...place, key])),
        values[0],
      );
    }
    if (isEach((value) => value instanceof Set || Array.isArray(value))) {
      const members = [...new Set(values.flatMap((value) => [...(value as Iterable<unknown>)]))];
      if (members.every(isKey)) {
        for (const member of members)
          this.add({ place, member, options: [false, true], isButton: true, rest: { value: false } });
        return values[0] instanceof Set ? new Set() : [];
      }
    }
    if (place.length < MAX_DEPTH && areAlikeRecords(values)) {
      const empty = Object.create(Object.getPrototypeOf(values[0]) as object | null) as object;
      return this.learnFields(values, place, empty);
    }
    return this.learnChoice(values, place);
  }

  private learnFields(values: readonly unknown[], place: Place, usual: object): object {
    const records = values as readonly Record<string, unknown>[];
    const keys = new Set<string>();
    for (const record of records) for (const key of Object.keys(record)) keys.add(key);
    for (const key of keys) {
      // An input that was not asked in some tick was not undefined then.
      const present = place[0] === 'answers' && place.length < 3 ? records.filter((record) => key in record) : records;
      const fields = present.map((record) => record[key]);
      const value = this.learn(fields, [...place, Array.isArray(usual) ? Number(key) : key]);
      Object.defineProperty(usual, key, { value, enumerable: true, writable: true, configurable: true });
    }
    return usual;
  }

  private learnActions({ held }: ActionFields, place: Place): ActionFields {
    const names = Object.keys(held);
    this.actions.push({ place, names });
    for (const name of names)
      this.add({ place: [...place, 'held', name], options: [false, true], isButton: true, rest: { value: false } });
    const allUp = (): Record<string, boolean> => Object.fromEntries(names.map((name) => [name, false]));
    return { held: allUp(), pressed: allUp(), released: allUp() };
  }

  private learnNumber(values: readonly number[], place: Place): number {
    const sorted = sort(values);
    const [min, usual, max] = [sorted[0], median(sorted), sorted[sorted.length - 1]];
    const steps = sort(values.slice(1).map((value, index) => value - values[index]));
    if (min === max) {
      if (usual !== 0 && !this.isDt(sorted, steps, place)) this.constants.push(`${nameOf(place)} = ${usual}`);
      return usual;
    }
    if (steps[0] >= 0 && median(steps) > 0 && steps.length > 2) {
      this.counters.push({ place, step: median(steps) });
      return min;
    }
    if (this.isDt(sorted, steps, place)) return usual;
    const isWhole = values.every(Number.isInteger);
    const rest = min <= 0 && max >= 0 ? { value: 0 } : undefined;
    if (isWhole && max - min <= MAX_CHOICE_RANGE) {
      const options = Array.from({ length: max - min + 1 }, (_, index) => min + index);
      this.add({ place, options, isButton: false, rest });
    } else this.add({ place, range: { min, max, isWhole }, isButton: false, rest });
    return rest?.value ?? usual;
  }

  /** By its name, or because it wavers about the length of a frame: in seconds, in milliseconds or in frames. */
  private isDt(sorted: readonly number[], steps: readonly number[], place: Place): boolean {
    if (DT_NAME.test(nameOf(place).split('.').at(-1)!)) return true;
    const isNamed = nameOf(place) !== `$args.${place[1]}`;
    const usual = median(sorted);
    const [low, high] = [0.1, 0.9].map((share) => sorted[Math.floor(sorted.length * share)]);
    const isSteady = sorted[0] >= 0 && low > usual / 3 && high < usual * 3;
    const isNear = (length: number): boolean => usual > length / 5 && usual < length * 5;
    // A small choice, such as a lane from 1 to 3, is no time.
    const isChoice =
      sorted.every(Number.isInteger) && (usual < 6 || (high - low > 2 && median(steps.map(Math.abs)) === 0));
    return !isNamed && !isChoice && isSteady && [1 / this.tickRate, 1000 / this.tickRate, 1].some(isNear);
  }

  private learnChoice(values: readonly unknown[], place: Place): unknown {
    const byText = new Map<string, unknown>();
    for (const value of new Set(values)) if (byText.size < MAX_OPTIONS) byText.set(textOf(value), value);
    const idle = [...byText].find(([text]) => NOTHING_PRESSED.test(text));
    const rest = idle && { value: idle[1] };
    if (byText.size > 1) this.add({ place, options: [...byText.values()], isButton: false, rest });
    else if (!rest && (typeof values[0] === 'string' || hasFields(values[0])))
      this.constants.push(`${nameOf(place)} = ${textOf(values[0])}`);
    return rest ? rest.value : values[0];
  }

  private add(control: Omit<Control, 'name'>): void {
    const { place, member, isButton } = control;
    const name = member === undefined ? nameOf(place) : String(member);
    const short = isButton && !/\.\d+$/.test(name) ? name.slice(name.lastIndexOf('.') + 1) : name;
    const isTaken = this.controls.some((other) => other.name === short);
    if (this.controls.length < MAX_CONTROLS)
      this.controls.push({ ...control, name: isTaken ? place.join('.') : short });
  }
}

type Table = Map<unknown, unknown> | Uint8Array;
type ActionFields = Record<'held' | 'pressed' | 'released', Record<string, boolean>>;

function isActionState(value: unknown): boolean {
  const isFlags = (part: unknown): boolean =>
    hasFields(part) && Object.values(part).every((flag) => typeof flag === 'boolean');
  return (
    hasFields(value) && Object.keys(value).length === 3 && [value.held, value.pressed, value.released].every(isFlags)
  );
}

function isKey(value: unknown): value is string | number {
  return typeof value === 'string' || Number.isInteger(value);
}

/** The keys of Maps or typed arrays whose members can be mixed: each has them all, but for a button that is up. */
function keysOfTables(tables: readonly Table[]): (string | number)[] | undefined {
  const keys = new Set<unknown>();
  for (const table of tables) {
    for (const key of table.keys()) if (keys.add(key).size > MAX_TABLE_KEYS) return undefined;
    if (table.constructor !== tables[0].constructor) return undefined;
  }
  const isMixable = (key: unknown): key is string | number => {
    const members = isKey(key) ? tables.map((table) => valueAt(table, [key])) : [undefined, null];
    return (
      !members.includes(undefined) || members.every((member) => member === undefined || typeof member === 'boolean')
    );
  };
  const all = [...keys];
  return all.every(isMixable) ? all : undefined;
}

/** Objects of one class whose fields can be mixed. Commands of several types, each with its own fields, cannot. */
function areAlikeRecords(values: readonly unknown[]): boolean {
  const [first] = values;
  if (!hasFields(first) || Array.isArray(first)) return false;
  const keysOf = (value: object): string =>
    Object.entries(value)
      .flatMap(([key, field]) => (typeof field === 'boolean' ? [] : key))
      .sort()
      .join();
  const keys = keysOf(first);
  const isAlike = (value: unknown): boolean =>
    isObject(value) && Object.getPrototypeOf(value) === Object.getPrototypeOf(first) && keysOf(value) === keys;
  return values.every((value) => hasFields(value) && isAlike(value));
}

/** The path of a place, without the parts that say nothing to a person. */
function nameOf([part, key, ...rest]: Place): string {
  if (part === 'args') return typeof rest[0] === 'string' ? rest.join('.') : ['$args', key, ...rest].join('.');
  return [key, ...(part === 'answers' && rest[0] === 0 ? rest.slice(1) : rest)].join('.');
}

function sort(numbers: readonly number[]): number[] {
  return [...numbers].sort((a, b) => a - b);
}

function median(numbers: readonly number[]): number {
  return sort(numbers)[numbers.length >> 1];
}
