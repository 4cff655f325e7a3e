import { CONTAINERS, emptyOf, type Form, formOf, isObject } from './containers.js';
import type { Library, ObservableType } from './library.js';

const FORMS = ['object', 'array', 'map', 'set'] as const;

/** Plain containers that hold observables, such as `{ score: ref(0) }`. They are mirrored as observables are. */
export class PlainHolders {
  readonly types: ReadonlyMap<Form, ObservableType>;

  constructor(private readonly library: Library) {
    const typeFor = (form: Form): ObservableType => ({
      ...CONTAINERS[form],
      name: `plain ${form}`,
      create({ prototype }): object {
        const holder = emptyOf(form, prototype);
        library.keepPlain?.(holder);
        return holder;
      },
    });
    this.types = new Map(FORMS.map((form) => [form, typeFor(form)]));
  }

  /** Undefined unless an observable lies within `depth` steps. An instance of a class may be an engine's, and is no holder. */
  typeOf(value: object, depth: number): ObservableType | undefined {
    return isLiteral(value) ? this.typeOfAnyClass(value, depth) : undefined;
  }

  typeOfAnyClass(value: object, depth: number): ObservableType | undefined {
    const type = this.types.get(formOf(value)!);
    if (!type) return undefined;
    const leadsToObservable = (child: unknown): unknown =>
      isObject(child) && (this.library.typeOf(child) ?? (depth > 1 && this.typeOf(child, depth - 1)));
    const { keys, values } = type.read(value);
    return values.some(leadsToObservable) || keys.some(leadsToObservable) ? type : undefined;
  }
}

/** Whether its class is Object, Array, Map or Set itself, of any realm. */
export function isLiteral(value: object): boolean {
  let classes = 0;
  for (let link = Object.getPrototypeOf(value); link && classes < 3; link = Object.getPrototypeOf(link)) classes++;
  return classes <= (formOf(value) === 'object' ? 1 : 2);
}
