import { A_BOOLEAN, A_STRING, checkArgument } from '../base/check.js';

/** Turns names on and off by prefix. All are on at first, and the longest prefix that matches a name decides. */
export class Switches {
  private readonly byPrefix = new Map<string, boolean>();

  /** `method` is the public method that sets them, for an error. */
  constructor(private readonly method: string) {}

  set(prefix: string, enabled: boolean): void {
    checkArgument('The prefix', prefix, A_STRING);
    checkArgument(`The second argument of ${this.method}`, enabled, A_BOOLEAN);
    for (const other of this.byPrefix.keys()) if (other.startsWith(prefix)) this.byPrefix.delete(other);
    this.byPrefix.set(prefix, enabled);
  }

  isOn(name: string): boolean {
    let isOn = true;
    // A later switch removes the longer ones that it covers, so the last match is the longest.
    if (this.byPrefix.size > 0)
      for (const [prefix, enabled] of this.byPrefix) if (name.startsWith(prefix)) isOn = enabled;
    return isOn;
  }
}
