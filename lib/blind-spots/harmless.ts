import { parsePath, type Path } from '../base/path.js';
import type { Finding } from './causes.js';

export const SILENCING = "If one of these does no harm, name its path or variable in the option harmless: ['…'].";

/** The option `harmless`: the paths, variables and classes whose hidden state the user has vouched for. */
export class Harmless {
  readonly paths: readonly Path[];

  constructor(private readonly names: readonly string[]) {
    this.paths = names.map(parsePath);
  }

  /** Whether it is named as a variable or a class. A search of the frame leaves out the `paths`. */
  covers({ subject }: Pick<Finding, 'subject'>): boolean {
    return this.names.some((name) => subject === name || subject.startsWith(`${name}.`));
  }
}
