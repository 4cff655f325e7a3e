// A hot reload moves live objects to a new class of the same name. This remembers which class replaced which.
import { warn } from '../../base/errors.js';
import type { ClassInfo } from './class-info.js';
import { constructorOf } from './fingerprint.js';

const replacements = new WeakMap<ClassInfo, ClassInfo>();
const reported = new WeakSet<ClassInfo>();
let hasAny = false;

/** Call it when an object changes its class. `serial` tells which of the two was seen first. */
export function noteClassChange(from: ClassInfo, to: ClassInfo): void {
  const [older, newer] = from.serial < to.serial ? [from, to] : [to, from];
  if (!areVersions(older, newer) || newestVersionOf(older).serial >= newer.serial) return;
  replacements.set(older, newer);
  hasAny = true;
}

/** The same for a change that a restore makes. It warns, once for each class, when that undoes a hot reload. */
export function noteClassRestored(from: ClassInfo, to: ClassInfo): void {
  noteClassChange(from, to);
  if (from.serial < to.serial || !areVersions(from, to) || reported.has(from)) return;
  reported.add(from);
  warn(
    `The class ${from.name} has been replaced by a newer one, and a restore gives objects the class that they had in that frame. Resuming there runs the old methods. Use replay({ compare: false }) to run the new ones.`,
  );
}

export function hasReplacedClasses(): boolean {
  return hasAny;
}

export function newestVersionOf(type: ClassInfo): ClassInfo {
  const newer = replacements.get(type);
  return newer ? newestVersionOf(newer) : type;
}

function areVersions(a: ClassInfo, b: ClassInfo): boolean {
  const isNamedClass = ({ name, isBuiltIn, prototype }: ClassInfo): boolean =>
    name !== '' && !isBuiltIn && constructorOf(prototype!) !== undefined;
  return a !== b && a.name === b.name && isNamedClass(a) && isNamedClass(b);
}
