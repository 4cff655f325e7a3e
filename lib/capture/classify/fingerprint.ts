import { isObject } from '../../base/check.js';
import { type ClassInfo, ownValue } from './class-info.js';

const fingerprints = new WeakMap<ClassInfo, number>();

/** The class that owns a prototype. An object that was only given to `Object.create` has none. */
export function constructorOf(prototype: object): object | undefined {
  const type = ownValue(prototype, 'constructor');
  return typeof type === 'function' && ownValue(type, 'prototype') === prototype ? type : undefined;
}

/**
 * A hash of the source of a class and of its base classes, by which a load tells that the code has changed. A prototype
 * with no class is described by its keys and its primitive values.
 */
export function fingerprintOf(info: ClassInfo): number {
  let hash = fingerprints.get(info);
  if (hash !== undefined) return hash;
  hash = 0;
  for (let link = info.prototype; link; link = Object.getPrototypeOf(link) as object | null) {
    const text = textOf(link);
    for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  }
  fingerprints.set(info, hash);
  return hash;
}

function textOf(prototype: object): string {
  const type = constructorOf(prototype);
  // Each engine prints a built-in function in its own way.
  if (type) return Function.prototype.toString.call(type).replace(/^[^{]*\{\s*\[native code\]\s*\}\s*$/, '');
  const describeField = (key: string): string => {
    const value = ownValue(prototype, key);
    return `${key} ${isObject(value) ? typeof value : String(value)}`;
  };
  return Object.getOwnPropertyNames(prototype).map(describeField).join();
}
