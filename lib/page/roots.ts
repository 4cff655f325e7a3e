import type { Rewind, TrackOptions } from 'tickback';
import {
  findVariable,
  findVariables,
  isDeclaredWithFields,
  mayHoldState,
  type Variable,
  windowNames,
} from './variables.js';

/** A root that is a global variable is recorded as the variable, so that `game = newGame()` is rewound too. */
export function addRoot(rewind: Rewind, name: string, value: unknown, options: TrackOptions): void {
  const variable = findVariable(name);
  if (variable && !variable.isConstant && Object.is(variable.get(), value) && !isDeclaredWithFields(variable))
    rewind.bind(name, variable.get, variable.set, options);
  else rewind.track(name, value as object, options);
}

/** Binds the page's global variables as they appear. */
export class Globals {
  private readonly seen: Set<string>;
  /** The global functions that are no roots. Any of them may yet be given a static field. */
  private readonly functions = new Set<Variable>();
  private searchedWhen: DocumentReadyState | undefined;

  /** The names in `ignore` are left out, as variables and as keys. */
  constructor(
    private readonly rewind: Rewind,
    private readonly rootNames: () => string[],
    private readonly options: TrackOptions,
  ) {
    this.seen = new Set(Array.isArray(options.ignore) ? options.ignore.map(String) : []);
  }

  /** Searches the page's code while it loads. After that, new globals are looked for only among the window's keys. */
  bindNew(): void {
    if (this.searchedWhen !== document.readyState) findVariables().forEach((variable) => this.consider(variable));
    this.searchedWhen = document.readyState;
    for (const name of windowNames()) {
      const variable = this.seen.has(name) ? undefined : findVariable(name);
      if (variable) this.consider(variable);
      this.seen.add(name);
    }
    for (const variable of this.functions) if (mayHoldState(variable)) this.bind(variable);
  }

  private consider(variable: Variable): void {
    if (this.seen.has(variable.name)) return;
    this.seen.add(variable.name);
    if (mayHoldState(variable)) this.bind(variable);
    else if (typeof variable.get() === 'function') this.functions.add(variable);
  }

  private bind(variable: Variable): void {
    const { name, get, set } = variable;
    this.functions.delete(variable);
    if (this.rootNames().includes(name)) return;
    if (isDeclaredWithFields(variable)) this.rewind.track(name, get() as object, this.options);
    else this.rewind.bind(name, get, set, this.options);
  }
}
