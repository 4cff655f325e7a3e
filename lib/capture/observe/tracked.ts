import { TickbackError } from '../../base/errors.js';
import { type Entry, notify, type Watched, type Watcher, WATCHERS } from './watch.js';

/** A variable that reports its own writes. */
export interface Tracked<T> {
  value: T;
  valueOf(): T;
  toJSON(): T;
}

const FIELD_PREFIX = 'tickback.field:';

export class TrackedValue<T = unknown> implements Tracked<T>, Watched {
  // Private, so that a game's own cloning and comparing of its state never walks into a rewind.
  #watchers: Watcher | undefined;

  constructor(public current: T) {}

  get value(): T {
    return this.current;
  }

  set value(value: T) {
    this.current = value;
    notify(this.#watchers, false, setValue);
  }

  get [WATCHERS](): Watcher | undefined {
    return this.#watchers;
  }

  set [WATCHERS](first: Watcher | undefined) {
    this.#watchers = first;
  }

  valueOf(): T {
    return this.current;
  }

  toJSON(): T {
    return this.current;
  }
}

const setValue = Object.getOwnPropertyDescriptor(TrackedValue.prototype, 'value')!.set as Entry;

/** The symbol under which an instance keeps the TrackedValue of a `@tracked accessor`. */
export function decoratedKey(name: string): symbol {
  return Symbol.for(FIELD_PREFIX + name);
}

export function decoratedName(key: PropertyKey): string | undefined {
  const text = typeof key === 'symbol' ? Symbol.keyFor(key) : undefined;
  return text?.startsWith(FIELD_PREFIX) ? text.slice(FIELD_PREFIX.length) : undefined;
}

/** As a decorator, so that no other line of the class changes: `@tracked accessor hp = 3`. */
export function tracked<This, T>(
  target: ClassAccessorDecoratorTarget<This, T>,
  context: ClassAccessorDecoratorContext<This, T>,
): ClassAccessorDecoratorResult<This, T>;
/** A variable that reports its own writes. It gets its id when a root first reaches it. */
export function tracked<T>(value: T): Tracked<T>;
export function tracked(value: unknown, context?: unknown): unknown {
  // `list.map(tracked)` passes an index here, and that is no misuse.
  if (context === undefined || typeof context === 'number') return new TrackedValue(value);
  if ((context as DecoratorContext | null)?.kind === 'accessor')
    return decorate(context as ClassAccessorDecoratorContext);
  throw new TickbackError(
    'BAD_DECORATOR',
    '@tracked works on auto-accessors only. Write "@tracked accessor hp = 3", with experimentalDecorators off.',
  );
}

const unlistedNames = new Map<string, number>();

/** A subclass may use the same #name or symbol description for another field, so those are numbered. */
function fieldName({ name, private: isPrivate }: ClassAccessorDecoratorContext): string {
  if (typeof name === 'string' && !isPrivate) return name;
  const text = String(name);
  const uses = (unlistedNames.get(text) ?? 0) + 1;
  unlistedNames.set(text, uses);
  return uses === 1 ? text : `${text}_${uses}`;
}

/** The value stays out of the accessor's private storage, which an instance rebuilt from a file does not have. */
function decorate(
  context: ClassAccessorDecoratorContext,
): ClassAccessorDecoratorResult<Record<symbol, TrackedValue>, unknown> {
  const key = decoratedKey(fieldName(context));
  function set(this: Record<symbol, TrackedValue>, value: unknown): void {
    const cell = this[key];
    cell.current = value;
    notify(cell[WATCHERS], false, set);
  }
  return {
    init(value: unknown): undefined {
      if (Object.hasOwn(this, key)) set.call(this, value);
      else Object.defineProperty(this, key, { value: new TrackedValue(value) });
    },
    get(): unknown {
      return this[key].current;
    },
    set,
  };
}
