import * as mobx from 'mobx';
import { TickbackError } from 'tickback';
import { isAccessor, OBJECT } from '../stores/containers.js';
import type { ObservableType, Recorded } from '../stores/library.js';
import { isLiteral } from '../stores/plain-holders.js';
import { annotationFor, type Depth } from './enhancers.js';
import { inheritedMembers, membersOf } from './members.js';

export const OBSERVABLE_OBJECT: ObservableType = {
  form: 'object',
  name: 'observable object',
  read(object) {
    const { keys, descriptors, roles } = membersOf(object);
    const values = keys.map((key) => {
      const descriptor = descriptors?.get(key);
      return isAccessor(descriptor) ? (descriptor!.get ?? descriptor!.set) : Reflect.get(object, key);
    });
    return { keys, values, descriptors, roles };
  },
  set(object, key, value) {
    OBJECT.set(object, key, value);
    // A `struct` field keeps its old object if the new one is equal to it.
    if (membersOf(object).roles?.[key as string] !== 'struct' || Reflect.get(object, key as string) === value) return;
    OBJECT.set(object, key, undefined);
    OBJECT.set(object, key, value);
  },
  add(object, key, value, { descriptors, roles = {} }) {
    const name = key as string;
    const role = Object.hasOwn(roles, name) ? roles[name] : 'deep';
    const descriptor = descriptors?.get(key);
    if (isPermanent(object, name)) OBJECT.set(object, key, value);
    else if (role === 'computed') extend(object, name, descriptor!, mobx.computed);
    else if (role === 'plain') mobx.defineProperty(object, name, plainDescriptor(value, descriptor));
    else extend(object, name, { value }, annotationFor(role as Depth));
  },
  remove(object, key) {
    if (!isPermanent(object, key as string)) mobx.remove(object, key as string);
  },
  create,
};

/** MobX does not let an instance's annotated members be deleted. */
function isPermanent(object: object, key: string): boolean {
  const own = Object.getOwnPropertyDescriptor(object, key);
  return own ? !own.configurable : mobx.isObservableProp(object, key);
}

function plainDescriptor(value: unknown, special: PropertyDescriptor | undefined): PropertyDescriptor {
  if (isAccessor(special)) return { ...special, configurable: true };
  return { value, enumerable: !special, writable: true, configurable: true };
}

function extend(
  object: object,
  key: string,
  descriptor: PropertyDescriptor,
  annotation: mobx.AnnotationMapEntry,
): void {
  const member = Object.defineProperty({}, key, { ...descriptor, enumerable: true, configurable: true });
  mobx.extendObservable(object, member, { [key]: annotation });
}

/** Makes an instance with its class's computed values and actions, and no fields yet. */
function create({ prototype, roles = {} }: Recorded): object {
  const blank = Object.create(prototype) as object;
  if (isLiteral(blank)) return mobx.observable({});
  if (Object.values(roles).some((role) => role.startsWith('decorated'))) return construct(blank.constructor);
  const instance = mobx.extendObservable(blank, {});
  for (const [key, descriptor] of inheritedMembers(instance)) {
    const role = roles[key as string];
    if (role === 'computed') extend(instance, key as string, descriptor, mobx.computed);
    else if (role === 'action' || role === 'flow') bindMethod(instance, key as string, descriptor.value, role);
  }
  return instance;
}

/** A file does not say whether the game had bound a method, and a bound one works either way. */
function bindMethod(instance: object, key: string, method: () => Generator, role: 'action' | 'flow'): void {
  const wrapped = role === 'flow' && !mobx.isFlow(method) ? mobx.flow(method) : method;
  const value =
    role === 'flow' ? Object.assign(wrapped.bind(instance), wrapped) : mobx._autoAction(method.bind(instance));
  Object.defineProperty(instance, key, { value, writable: true, configurable: true });
}

/** Decorators set an instance up from inside its constructor, and in no other way. */
function construct(type: object): object {
  try {
    return new (type as new () => object)();
  } catch (cause) {
    const message = `trackMobx must make an instance of ${(type as { name: string }).name} for this frame. The class has decorators, so its constructor must work with no arguments.`;
    throw new TickbackError('BAD_ARGUMENT', message, { cause });
  }
}
