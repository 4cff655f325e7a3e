import { rewrittenCode } from '../base/rewritten.js';
import { factsOf, sourceOf } from '../capture/source/facts.js';
import type { Internals } from '../rewind/internals.js';
import { callbacksOf, type PageState } from './state.js';
import { findVariable, mayHoldState } from './variables.js';

/** The first look is at the start. Each further one comes after so many times as many frames. */
const LOOK_FACTOR = 4;

/**
 * Tells whether all of the game's state seems to be recorded. Only then may a seek run frames again, since that would
 * move any other state on. In rewritten code it is. Other code is judged by its source, now and then.
 */
export class Sight {
  private hasHiddenState = false;
  private isDoubted = false;
  private nextLook = 0;

  constructor(
    private readonly internals: Internals,
    private readonly state: PageState,
  ) {}

  isWhole(): boolean {
    if (rewrittenCode()) return true;
    const { ring } = this.internals.shownSource();
    const { last } = ring;
    if (last >= this.nextLook && !this.isDoubted && ring.storesState(last)) {
      this.nextLook = (last + 1) * LOOK_FACTOR;
      this.hasHiddenState = this.usesUnknownVariable() || this.internals.blindSpots.findInNewest().length > 0;
    }
    return !this.hasHiddenState && !this.isDoubted;
  }

  /** Call it when a frame has drawn something else than it did at first. */
  doubt(): void {
    this.isDoubted = true;
  }

  /** Whether the page's callbacks, or the global functions that they lead to, name a variable that is no root. */
  private usesUnknownVariable(): boolean {
    const roots = this.internals.roots();
    const functions = new Set(callbacksOf(this.state));
    for (const code of functions) {
      // What a bound function holds cannot be seen.
      if (sourceOf(code).includes('[native code]')) return true;
      const { assigned, read, called, readMembers, changedMembers } = factsOf(code);
      const members = [...readMembers, ...changedMembers].map(({ variable }) => variable);
      for (const name of new Set([...assigned, ...read, ...called, ...members])) {
        if (roots.has(name) || name === (code as () => void).name) continue;
        const variable = findVariable(name);
        if (variable ? mayHoldState(variable) : !(name in globalThis)) return true;
        const value = variable?.get();
        if (typeof value === 'function') functions.add(value);
      }
    }
    return false;
  }
}
