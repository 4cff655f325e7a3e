import * as mobx from 'mobx';
import { areSameLists, isAccessor } from '../stores/containers.js';
import { depthOf } from './enhancers.js';

/** What an observable object's keys are. Finding it out is slow, so it is kept until the keys change. */
export interface Members {
  /** Its state, and the getters and functions that are its own. Those of its class are left out. */
  readonly keys: readonly PropertyKey[];
  /** For the getters and the non-enumerable ones among those. */
  readonly descriptors: Map<PropertyKey, PropertyDescriptor> | undefined;
  /** The annotation of each member that is not a deep observable, those of its class included. */
  readonly roles: Record<string, string> | undefined;
}

const CLASS_ROLES = ['computed', 'decorated computed', 'action', 'flow'];

/** The getters that `@computed` has put on classes. Their variables hold only caches. */
export const decoratorGetters = new WeakSet<object>();

const known = new WeakMap<object, { ownKeys: PropertyKey[]; members: Members }>();

export function membersOf(object: object): Members {
  const ownKeys = mobx.ownKeys(object);
  const last = known.get(object);
  if (last && areSameLists(last.ownKeys, ownKeys)) return last.members;
  const members = findMembers(object, ownKeys);
  known.set(object, { ownKeys, members });
  return members;
}

/** What its class and the classes above define, apart from `Object`. */
export function inheritedMembers(object: object): Map<PropertyKey, PropertyDescriptor> {
  const members = new Map<PropertyKey, PropertyDescriptor>();
  for (
    let link = Object.getPrototypeOf(object);
    link && Object.getPrototypeOf(link);
    link = Object.getPrototypeOf(link)
  )
    for (const key of Object.getOwnPropertyNames(link))
      if (key !== 'constructor' && !members.has(key)) members.set(key, Object.getOwnPropertyDescriptor(link, key)!);
  return members;
}

function findMembers(object: object, ownKeys: readonly PropertyKey[]): Members {
  const inherited = inheritedMembers(object);
  const keys: PropertyKey[] = [];
  const descriptors = new Map<PropertyKey, PropertyDescriptor>();
  const roles = new Map<string, string>();

  for (const key of new Set([...inherited.keys(), ...ownKeys])) {
    if (typeof key === 'symbol' && /^mobx[ -]/.test(key.description ?? '')) continue;
    const own = Object.getOwnPropertyDescriptor(object, key);
    const role = roleOf(object, key, own, inherited.get(key));
    if (role && role !== 'deep' && typeof key === 'string') roles.set(key, role);
    if (role === 'decorated computed' && inherited.get(key)?.get) decoratorGetters.add(inherited.get(key)!.get!);
    const isOfClass = inherited.has(key) && (!role || CLASS_ROLES.includes(role));
    if (isOfClass) continue;
    keys.push(key);
    if (role === 'computed') descriptors.set(key, { get: Reflect.get(mobx.getAtom(object, key), 'derivation') });
    else if (role === 'plain' && (isAccessor(own) || !own!.enumerable)) descriptors.set(key, own!);
  }
  return {
    keys,
    descriptors: descriptors.size > 0 ? descriptors : undefined,
    roles: roles.size > 0 ? Object.fromEntries(roles) : undefined,
  };
}

/** Undefined for a member of the class that MobX has left as it is. */
function roleOf(
  object: object,
  key: PropertyKey,
  own: PropertyDescriptor | undefined,
  inherited: PropertyDescriptor | undefined,
): string | undefined {
  // Only decorators keep an annotated member on the class, with none on the instance.
  if (mobx.isComputedProp(object, key)) return own ? 'computed' : 'decorated computed';
  if (mobx.isObservableProp(object, key)) return own ? depthOf(mobx.getAtom(object, key)) : 'decorated';
  if (inherited && !isAccessor(own ?? inherited)) {
    const method: unknown = Reflect.get(object, key);
    if (mobx.isAction(method)) return 'action';
    if (mobx.isFlow(method)) return 'flow';
  }
  return own && 'plain';
}
