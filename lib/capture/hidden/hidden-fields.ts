// What rewritten code lets the scan see of an object beyond its properties. The object itself is not changed.
import { isObject } from '../../base/check.js';
import { type RewrittenCode, rewrittenCode } from '../../base/rewritten.js';
import { isClass, nameOfFunction, ownValue } from '../classify/class-info.js';
import { holdsState, lineageOf } from './prototypes.js';
import { type Field, fieldFor, fieldsOfScope, scopeFor } from './scope.js';
import { weakEntriesOf } from './weak-entries.js';

const NONE: readonly Field[] = [];

/** The fields that an object has for life. A Variable must be the same node each time that it is read. */
const lasting = new WeakMap<object, readonly Field[]>();

/** Whether a function is no class, and has state all the same: a scope, or fields of its own. */
export function isClosure(value: object): boolean {
  const scope = rewrittenCode()?.scopeOf(value);
  return scope !== undefined && (scope !== null || Object.keys(value).length > 0) && !isClass(value);
}

/** `accessors` are the object's own getters and setters. Names may repeat. */
export function hiddenFieldsOf(object: object, accessors: readonly object[], code: RewrittenCode): readonly Field[] {
  const fields = fieldsOfScope(object) ?? lasting.get(object) ?? findLasting(object, code);
  const tables = code.tablesOf(object);
  if (!tables && accessors.length === 0) return fields;
  const scopes = new Set(accessors.flatMap((accessor) => code.scopeOf(accessor) ?? []));
  return [
    ...fields,
    ...Array.from(scopes, (scope): Field => ['#scope', scopeFor(scope)]),
    ...(tables ? weakEntriesOf(object, tables) : NONE),
  ];
}

function findLasting(object: object, code: RewrittenCode): readonly Field[] {
  const fields = typeof object === 'function' ? fieldsOfFunction(object, code) : fieldsOfInstance(object, code);
  if (fields.length > 0) lasting.set(object, fields);
  return fields;
}

function fieldsOfInstance(object: object, code: RewrittenCode): readonly Field[] {
  const { fields, link } = lineageOf(Object.getPrototypeOf(object) as object | null, code);
  if (fields.length === 0 && !link) return NONE;
  const privates = fields.flatMap((list) => list(object) || []).map(fieldFor);
  return link ? [...privates, link] : privates;
}

function fieldsOfFunction(type: object, code: RewrittenCode): Field[] {
  const scope = code.scopeOf(type);
  if (scope === undefined) return [];
  const fields = code.classOf(type)?.statics?.().map(fieldFor) ?? [];
  const prototype = ownValue(type, 'prototype');
  const parent = Object.getPrototypeOf(type) as object | null;
  // A class has a shape of its own, which names it.
  if (!isClass(type)) fields.push(['name', nameOfFunction(type)]);
  // A scope with no variables only says that the function gets fields.
  if (scope && scope().length > 0) fields.push(['#scope', scopeFor(scope)]);
  const hasParent = parent !== null && code.scopeOf(parent) !== undefined;
  if (hasParent) fields.push(['#super', parent]);
  if (!isObject(prototype)) return fields;
  const inheritsState = !hasParent && fieldsOfInstance(prototype, code).length > 0;
  if (inheritsState || holdsState(prototype, code)) fields.push(['#prototype', prototype]);
  return fields;
}
