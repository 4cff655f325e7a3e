import type { Target } from './targets.js';

/** One measurement, made in a process of its own. `--only` picks by row, and `--contender` by contender. */
export interface Cell {
  readonly row: string;
  readonly contender: string;
}

/** A figure of a cell: the median across its rounds, or NaN where it was not measured. */
export type Lookup<Figures> = (row: string, contender: string, figure: keyof Figures & string) => number;

export interface Report {
  /** Blocks of Markdown. */
  readonly text: readonly string[];
  /** What the manual has in place of `text`, where that is too long. */
  readonly summary?: readonly string[];
  readonly targets: readonly Target[];
}

/** Any section, whatever its figures. */
export interface AnySection extends Omit<Section<object>, 'repeats' | 'report'> {
  repeats?(cell: Cell, figure: AnyLookup): boolean;
  report(figure: AnyLookup): Report;
}

export type AnyLookup = (row: string, contender: string, figure: string) => number;

/** A part of the benchmark. `Figures` is an object of numbers. */
export interface Section<Figures> {
  /** For `--only`. */
  readonly name: string;
  readonly title: string;
  cells(quick: boolean): Cell[];
  /** Runs in the cell's process. It throws on a wrong answer, which fails the run. */
  measure(cell: Cell, quick: boolean): Figures | Promise<Figures>;
  /** Whether a cell is worth another round, given the figures so far. By default each is. */
  repeats?(cell: Cell, figure: Lookup<Figures>): boolean;
  report(figure: Lookup<Figures>): Report;
}

/** A cell for each contender in each row. */
export function grid(rows: readonly string[], contenders: readonly { name: string }[]): Cell[] {
  return rows.flatMap((row: string): Cell[] => contenders.map(({ name }): Cell => ({ row, contender: name })));
}
