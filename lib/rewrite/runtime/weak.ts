// A weak collection cannot list its keys, so they are noted as they are added.
// A collection that is made once, such as a module's, is noted at each key. Its entries are then recorded as part of the
// key, and go when the key does. That starts when a scan first reaches the collection, so a renderer's caches stay out.
// Any other collection is recorded as a Map, so that its entries go when it does.
import type { WeakTable } from '../../base/rewritten.js';

type Collection = WeakMap<object, unknown> & WeakSet<object>;

/** Making a WeakRef is slow, and most small collections are short-lived. */
const MAX_HELD_KEYS = 64;
const MAX_CHANGED_KEYS = 4096;

const tables = new WeakMap<object, Table>();
const tablesByKey = new WeakMap<object, Table[]>();
/** A proxy has no room for fields, so another object holds its entries. */
const holders = new WeakMap<object, object>();
const keysByHolder = new WeakMap<object, object>();
const sites = new Set<string>();
/** The latest keys to join or leave a collection that is made once, and how many came before those. */
let changed: object[] = [];
let forgotten = 0;
let serial = 0;

class Table implements WeakTable {
  private readonly serial = serial++;
  private readonly native: Collection;
  /** Its own keys in order. One that has been deleted may be here still, and one that was added again is here twice. */
  private listed: { deref(): object | undefined }[] = [];
  private nextTidying = MAX_HELD_KEYS;
  private isAtKeys = false;

  constructor(
    private readonly collection: Collection,
    readonly name: string,
    private readonly isMadeOnce: boolean,
  ) {
    this.native = Object.getPrototypeOf(collection) as Collection;
  }

  has(key: object): boolean {
    return this.native.has.call(this.collection, keyOf(key));
  }

  get(key: object): unknown {
    return 'get' in this.native ? this.native.get.call(this.collection, keyOf(key)) : this.has(key) || undefined;
  }

  set(key: object, value: unknown): void {
    const isNew = !this.has(key);
    (this.native.set ?? this.native.add).call(this.collection, keyOf(key), value);
    if (isNew) this.note(keyOf(key));
  }

  delete(given: object): boolean {
    if (!this.native.delete.call(this.collection, keyOf(given))) return false;
    const key = holders.get(given) ?? given;
    const others = tablesByKey.get(key);
    if (!others?.includes(this)) return true;
    if (others.length === 1) tablesByKey.delete(key);
    else others.splice(others.indexOf(this), 1);
    noteChange(key);
    return true;
  }

  keys(): object[] {
    if (this.isMadeOnce && !this.isAtKeys) {
      const keys = this.tidy();
      this.isAtKeys = true;
      this.listed = [];
      for (const key of keys) this.note(key);
    }
    return this.tidy();
  }

  private note(key: object): void {
    const holder = holders.get(key) ?? key;
    if (this.isAtKeys && canHoldEntries(holder)) {
      const others = tablesByKey.get(holder) ?? [];
      others.splice(others.filter((other) => other.serial < this.serial).length, 0, this);
      tablesByKey.set(holder, others);
      noteChange(holder);
    } else {
      this.listed.push(this.listed.length < MAX_HELD_KEYS ? new HeldKey(key) : new WeakRef(key));
      if (this.listed.length > this.nextTidying) this.tidy();
    }
  }

  /** Returns the listed keys that it still has. */
  private tidy(): object[] {
    const latest = new Map<object, Table['listed'][number]>();
    for (const reference of this.listed) {
      const key = reference.deref();
      if (key === undefined || !this.has(key)) continue;
      latest.delete(key);
      latest.set(key, reference);
    }
    this.listed = [...latest.values()];
    this.nextTidying = MAX_HELD_KEYS + 2 * latest.size;
    return [...latest.keys()];
  }
}

class HeldKey {
  constructor(private readonly key: object) {}

  deref(): object {
    return this.key;
  }
}

/** A function, a typed array or an element is kept by reference or as bytes, with no room for a field. */
export function canHoldEntries(key: object): boolean {
  try {
    const isCollection = Array.isArray(key) || key instanceof Map || key instanceof Set;
    const hasOwnTag = Object.prototype.propertyIsEnumerable.call(key, Symbol.toStringTag);
    return typeof key === 'object' && (isCollection || hasOwnTag || !(Symbol.toStringTag in key));
  } catch {
    // A revoked proxy, or a window of another origin.
    return false;
  }
}

export function keepEntriesOn(holder: object, key: object): void {
  holders.set(key, holder);
  keysByHolder.set(holder, key);
}

/** The key whose entries an object holds. Nearly always that is the object itself. */
function keyOf(holder: object): object {
  return keysByHolder.get(holder) ?? holder;
}

/** A WeakMap of the runtime's, whose entries are recorded with their keys from the start. */
export function ownTable(name: string): WeakTable {
  const table = new Table(new WeakMap() as Collection, name, true);
  table.keys();
  return table;
}

/** Has the next scan look at all the fields of an object. */
export function noteChange(key: object): void {
  if (changed.push(key) <= MAX_CHANGED_KEYS) return;
  forgotten += MAX_CHANGED_KEYS / 2;
  changed = changed.slice(MAX_CHANGED_KEYS / 2);
}

/** These hide the prototype's methods. `afterWrite` lets `why` see the line. */
export function notingMethods(
  afterWrite: (entry: (value: never) => unknown) => void,
): Record<string, PropertyDescriptor> {
  const own = {
    set(this: Collection, key: object, value: unknown): Collection {
      const table = tables.get(this);
      if (!table) return WeakMap.prototype.set.call(this, key, value) as Collection;
      table.set(key, value);
      afterWrite(own.set as () => unknown);
      return this;
    },
    add(this: Collection, key: object): Collection {
      const table = tables.get(this);
      if (!table) return WeakSet.prototype.add.call(this, key) as Collection;
      table.set(key, true);
      afterWrite(own.add);
      return this;
    },
    delete(this: Collection, key: object): boolean {
      const wasThere =
        tables.get(this)?.delete(key) ?? (Object.getPrototypeOf(this) as Collection).delete.call(this, key);
      afterWrite(own.delete);
      return wasThere;
    },
  };
  const entries = Object.entries(own).map(([name, value]) => [name, { value, writable: true, configurable: true }]);
  return Object.fromEntries(entries) as Record<string, PropertyDescriptor>;
}

/** Whether this is the first collection that a place in the code has made. */
export function isFirstAt(site: string): boolean {
  return sites.size < sites.add(site).size;
}

export function noteCollection(collection: object, name: string, isMadeOnce: boolean): void {
  tables.set(collection, new Table(collection as Collection, name, isMadeOnce));
}

export function tableOf(collection: object): WeakTable | undefined {
  return tables.get(collection);
}

export function tablesOf(key: object): readonly WeakTable[] | undefined {
  return tablesByKey.get(key);
}

export function countKeyChanges(): number {
  return forgotten + changed.length;
}

export function changedKeys(count: number): readonly object[] | undefined {
  return count < forgotten ? undefined : changed.slice(count - forgotten);
}
