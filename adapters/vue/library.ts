import * as vue from 'vue';
import { BOX, boxOf, CONTAINERS, emptyOf, type Form, formOf, mapObjects, OBJECT } from '../stores/containers.js';
import type { Library, ObservableType } from '../stores/library.js';

const FORMS = ['object', 'array', 'map', 'set'] as const;

function proxyType(form: Form, isDeep: boolean): ObservableType {
  const container = CONTAINERS[form];
  return {
    ...container,
    ...(form === 'object' && { set: setField }),
    name: `${isDeep ? 'reactive' : 'shallowReactive'} ${form}`,
    create: ({ prototype }) => (isDeep ? vue.reactive : vue.shallowReactive)(emptyOf(form, prototype)),
    targetOf: (proxy) => vue.toRaw(proxy),
    // The target shows refs as they are, where the proxy would unwrap them.
    read(proxy) {
      const contents = container.read(vue.toRaw(proxy));
      return isDeep ? mapObjects(contents, (child) => (vue.isRef(child) ? child : vue.reactive(child))) : contents;
    },
  };
}

/** Assigning to a field that holds a ref would write into the ref, so the ref is taken out first. */
function setField(proxy: object, key: unknown, value: unknown): void {
  const target = vue.toRaw(proxy);
  if (vue.isRef(Reflect.get(target, key as PropertyKey))) OBJECT.set(target, key, {});
  OBJECT.set(proxy, key, value);
}

const DEEP = FORMS.map((form) => proxyType(form, true));
const SHALLOW = FORMS.map((form) => proxyType(form, false));
const REF: ObservableType = { ...BOX, name: 'ref', create: () => vue.ref() };
const SHALLOW_REF: ObservableType = {
  ...BOX,
  name: 'shallowRef',
  create: () => vue.shallowRef(),
  // What it holds may have been restored in place.
  refresh: (ref) => typeof (ref as vue.Ref).value === 'object' && vue.triggerRef(ref as vue.Ref),
};

/** A read-only view is recorded as a box around what it shows. */
function readonlyType(name: 'readonly' | 'shallowReadonly'): ObservableType {
  const shown = (view: object): object => (vue.isRef(view) ? vue.toRaw(view) : vue.reactive(vue.toRaw(view)));
  const wrap: (target: object) => object = (target) =>
    name === 'readonly' ? vue.readonly(target) : vue.shallowReadonly(target);
  return { ...boxOf(shown, () => {}), name, create: ({ content }) => wrap(content() as object) };
}

const READONLY = readonlyType('readonly');
const SHALLOW_READONLY = readonlyType('shallowReadonly');

function isProxy(value: object): boolean {
  return vue.toRaw(value) !== value;
}

/** A computed, or a ref over a getter. */
function isDerived(value: object): boolean {
  return vue.isRef(value) && !isProxy(value) && ('effect' in value || vue.isReadonly(value));
}

/** Undefined also for what another copy of Vue made, since a write through this copy would not reach its views. */
function typeOf(value: object): ObservableType | undefined {
  if (!isProxy(value)) {
    if (!vue.isRef(value) || isDerived(value)) return undefined;
    if ('_rawValue' in value && value.constructor !== vue.ref().constructor) return undefined;
    return vue.isShallow(value) ? SHALLOW_REF : REF;
  }
  if (vue.isReadonly(value)) return vue.isShallow(value) ? SHALLOW_READONLY : READONLY;
  const [types, wrap] = vue.isShallow(value) ? [SHALLOW, vue.shallowReactive] : [DEEP, vue.reactive];
  const form = formOf(vue.toRaw(value));
  return wrap(vue.toRaw(value)) === value ? types.find((type) => type.form === form) : undefined;
}

/**
 * Vue has no public way to batch writes or to stop tracking reads, but does both around a reactive array's `push`.
 * So this gives an array a `push` of its own.
 */
function batch(action: () => void): void {
  let failure: { error: unknown } | undefined;
  function push(): void {
    try {
      action();
    } catch (error) {
      failure = { error };
    }
  }
  vue.shallowReactive(Object.assign([], { push })).push();
  if (failure) throw failure.error;
}

export const VUE: Library = {
  adapter: 'trackVue',
  expected: `a reactive object, a ref, or a plain object of those, made by the Vue that "import 'vue'" gives`,
  types: [...DEEP, ...SHALLOW, REF, SHALLOW_REF, READONLY, SHALLOW_READONLY],
  defaultTypes: DEEP,
  typeOf,
  isDerived,
  untracked: batch,
  batch,
  listen(_, read, heard): () => void {
    const runner = vue.effect(read, { scheduler });
    function scheduler(): void {
      runner();
      heard(scheduler);
    }
    return (): void => vue.stop(runner);
  },
};
