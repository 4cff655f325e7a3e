import { rewrittenCode } from '../../base/rewritten.js';
import { valueIn } from '../observe/field-hooks.js';
import type { TrackedValue } from '../observe/tracked.js';
import { type Entry, notify, type Watcher, WATCHERS } from '../observe/watch.js';

/** The variables that `why` is watching, each with its first watcher and the value that it was last seen with. */
const watched = new Map<Variable, { first: Watcher; value: unknown }>();

/**
 * A variable or a #private field of rewritten code, in the form of a Tracked. It stores nothing: each read and write goes
 * to the variable itself, so a restore, an edit and the game can never disagree. Each scan reads it.
 */
export class Variable implements Pick<TrackedValue, 'current' | 'value'> {
  constructor(
    private readonly get: () => unknown,
    private readonly set?: (value: unknown) => void,
  ) {}

  get current(): unknown {
    try {
      return this.get();
    } catch {
      // Its declaration has not run yet.
      return undefined;
    }
  }

  get value(): unknown {
    return this.current;
  }

  set value(value: unknown) {
    this.set?.(value);
  }

  get isConstant(): boolean {
    return this.set === undefined;
  }

  get [WATCHERS](): Watcher | undefined {
    return watched.get(this)?.first;
  }

  set [WATCHERS](first: Watcher | undefined) {
    if (first) watched.set(this, { first, value: this.current });
    else watched.delete(this);
    rewrittenCode()!.onWrite = watched.size > 0 ? notifyChanged : undefined;
  }
}

/** Shows a field of one object as a field of another. */
export class Alias extends Variable {
  constructor(
    readonly owner: object,
    readonly key: string,
    /** Sets it as the game would. */
    readonly edit: (value: unknown) => void,
  ) {
    super(
      () => valueIn(Object.getOwnPropertyDescriptor(owner, key)!),
      (value) => Reflect.set(owner, key, value),
    );
  }
}

/** Rewritten code says only that it has written some variable. */
function notifyChanged(entry: Entry): void {
  const changed: Variable[] = [];
  watched.forEach((seen, variable) => {
    const { current } = variable;
    if (!Object.is(current, seen.value)) changed.push(variable);
    seen.value = current;
  });
  for (const variable of changed) notify(variable[WATCHERS], false, entry);
}
