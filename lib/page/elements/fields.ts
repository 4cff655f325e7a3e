import { type Cell, cellOf, type Change } from './change-log.js';

/** Objects, each with the keys of it that matter. */
export type Watched = Map<object, readonly string[]>;

/** Finds the changes to fields that no mutation record tells of, by comparing. */
export class FieldWatcher {
  private last = new Map<object, { keys: readonly string[]; values: unknown[] }>();

  constructor(private readonly isBookkeeping: boolean) {}

  /** The changes since the last call. */
  compare(watched: Watched): Change[] {
    const changes: Change[] = [];
    const { last } = this;
    this.reset(watched);
    for (const [object, { keys, values }] of last) {
      keys.forEach((key, index) => {
        const [before, after] = [values[index], Reflect.get(object, key)];
        // An object that has left may be cleared later, unseen. So going back must write all its fields.
        if (!Object.is(before, after) || !watched.has(object))
          changes.push({ cell: cellOf(object, `.${key}`, () => this.createCell(object, key)), before, after });
      });
    }
    return changes;
  }

  /** Takes the fields as they are now to compare with. */
  reset(watched: Watched): void {
    this.last = new Map();
    for (const [object, keys] of watched)
      this.last.set(object, { keys, values: keys.map((key) => Reflect.get(object, key)) });
  }

  private createCell(object: object, key: string): Cell {
    return {
      isBookkeeping: this.isBookkeeping,
      isOffElements: !(object instanceof Node),
      write: (value) => Object.is(Reflect.get(object, key), value) || Reflect.set(object, key, value),
    };
  }
}

let fieldLists: HTMLCollection[] | undefined;

/** What a form field shows is no attribute. */
export function formFields(): Watched {
  // These lists are live, so a page that has not changed is not searched again.
  fieldLists ??= ['input', 'textarea', 'select'].map((name) => document.getElementsByTagName(name));
  const watched: Watched = new Map();
  for (const list of fieldLists) {
    for (let index = 0; index < list.length; index++) {
      const field = list[index] as HTMLInputElement;
      if (field.type === 'file' || field.type === 'password' || field.closest('[data-tickback]')) continue;
      watched.set(field, field.type === 'checkbox' || field.type === 'radio' ? ['checked'] : ['value']);
    }
  }
  return watched;
}
