import { median } from '../measure/statistics.js';
import type { Task } from './options.js';
import type { AnyLookup, AnySection } from './section.js';

type Figures = Record<string, number | null>;

/** The figures of each round of each cell. */
export class Results {
  private readonly rounds = new Map<string, Figures[]>();

  add({ section, row, contender }: Task, figures: Figures): void {
    const key = [section.name, row, contender].join();
    this.rounds.set(key, [...(this.rounds.get(key) ?? []), figures]);
  }

  of(section: AnySection): AnyLookup {
    return (row: string, contender: string, figure: string): number => {
      const rounds = this.rounds.get([section.name, row, contender].join()) ?? [];
      return median(rounds.flatMap((figures: Figures): number | never[] => figures[figure] ?? []));
    };
  }
}
