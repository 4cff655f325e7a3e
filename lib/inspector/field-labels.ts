import { parsePath, type Path, type Segment } from '../base/path.js';
import type { Slot } from './types.js';

/** Each is keyed by a path, in which `*` stands for any member. */
export interface LabelOptions {
  /** Names for the numbers in a field: a list, or a TypeScript enum. They are shown, and can be typed in. */
  enums?: Readonly<Record<string, readonly string[] | Readonly<Record<string, string | number>>>>;
  /** A line about a field, shown with its value. */
  hints?: Readonly<Record<string, string>>;
}

/** The number that each name stands for. */
export type Enum = ReadonlyMap<string, number>;

/** Looks up a path in a record of patterns. The first pattern that fits wins. */
export class ByPattern<T> {
  private readonly entries: [Path, T][];

  constructor(record: Readonly<Record<string, T>> = {}) {
    this.entries = Object.entries(record).map(([pattern, value]) => [parsePath(pattern), value]);
  }

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  get(path: Path): T | undefined {
    const fits = (segment: Segment, at: number): boolean =>
      segment.type === 'all' || textOf(segment) === textOf(path[at]);
    return this.entries.find(([pattern]) => pattern.length === path.length && pattern.every(fits))?.[1];
  }
}

/** What only the game knows about its fields: the names of their numbers, and hints. */
export class FieldLabels {
  readonly enums: ByPattern<Enum>;
  private readonly hints: ByPattern<string>;

  constructor(readonly options: LabelOptions = {}) {
    const enums = Object.entries(options.enums ?? {}).map(([path, names]): [string, Enum] => [path, enumOf(names)]);
    this.enums = new ByPattern(Object.fromEntries(enums));
    this.hints = new ByPattern(options.hints);
  }

  /** Writes the name and the hint into a slot that has just been read. */
  explain(slot: Slot | null | undefined): void {
    if (!slot || (this.enums.isEmpty && this.hints.isEmpty)) return;
    const path = parsePath(slot.path);
    const values = [...(this.enums.get(path) ?? [])];
    const name = values.find(([, value]) => String(value) === slot.value.text)?.[0];
    const choices = values.map(([each, value]) => `${each} = ${value}`).join(', ');
    const hint = [this.hints.get(path), choices].filter(Boolean).join('\n') || undefined;
    slot.value = { ...slot.value, text: name ?? slot.value.text, hint };
  }
}

export function textOf(segment: Segment): string {
  if (segment.type === 'name') return segment.name;
  return segment.type === 'key' ? String(segment.key) : segment.type === 'node' ? `#${segment.id}` : '*';
}

/** A TypeScript enum also maps each number back to its name, and those entries are left out. */
function enumOf(names: NonNullable<LabelOptions['enums']>[string]): Enum {
  if (Array.isArray(names)) return new Map(names.map((name: string, value) => [String(name), value]));
  return new Map(Object.entries(names).filter((entry): entry is [string, number] => typeof entry[1] === 'number'));
}
