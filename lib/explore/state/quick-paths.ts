// Reads live values in every tick. The general walker takes several times as long as a small game's whole update.
import { isObject } from '../../base/check.js';
import { match } from '../../base/evaluate.js';
import { type Expression, labelsIn, pathsIn } from '../../base/expression.js';
import { compare } from '../../base/operators.js';
import { hasWildcard, type Path } from '../../base/path.js';
import { virtualField } from '../../capture/classify/properties.js';
import { Scope } from '../../capture/hidden/scope.js';
import { countOf, type LiveRef } from '../../edit/live-reader.js';
import type { LiveState } from '../../edit/live-state.js';
import type { Root } from '../../capture/root.js';

export type Getter = () => unknown;
export type Roots = ReadonlyMap<string, Root>;

type Fields = Record<PropertyKey, unknown>;

/**
 * Reads whatever now lies where `ref` was found, or undefined if the way there has gone.
 * There is no such function for a way that is not made of plain fields, indexes and keys.
 */
export function getterOf(ref: LiveRef, roots: Roots): Getter | undefined {
  const { parent, slot } = ref;
  const key = ref.key as string;
  let read: Getter;
  if (slot === 'root') {
    read = (): unknown => {
      const root = roots.get(key);
      return root?.binding ? root.binding.sample() : root?.current;
    };
  } else if (ref.value instanceof Scope && typeof parent?.value === 'function') {
    // The way to a closure, such as through a page's pending callbacks, may change in every frame.
    read = (): unknown => ref.value;
  } else {
    const owner = parent && getterOf(parent, roots);
    if (!owner || slot === 'getter' || (slot === 'index' && parent.kind === 'set')) return undefined;
    if (slot === 'field' && !(key in (parent.value as object))) read = hiddenGetter(owner, key);
    else
      read =
        slot === 'entry'
          ? (): unknown => (owner() as Partial<Map<unknown, unknown>> | undefined)?.get?.(key)
          : (): unknown => (owner() as Fields | undefined)?.[key];
  }
  // A `@tracked accessor` has looked through its Tracked already.
  return ref.cell && read() === ref.cell ? (): unknown => (read() as Fields | undefined)?.current : read;
}

/** For a variable or a #private field of rewritten code. An object has those for life, and finding one is slow. */
function hiddenGetter(owner: Getter, key: string): Getter {
  let known: unknown;
  let held: unknown;
  return (): unknown => {
    const object = owner();
    if (object !== known) [known, held] = [object, isObject(object) ? virtualField(object, key)?.value : undefined];
    return held;
  };
}

/** A collection stands for its size. */
export function sizeGetterOf(ref: LiveRef, roots: Roots): Getter | undefined {
  const key = ref.kind === 'array' ? 'length' : 'size';
  return getterOf({ ...ref, parent: ref, slot: 'count', key, value: countOf(ref), cell: undefined }, roots);
}

/** Whether a condition holds for the live objects. Paths are tied to getters as the state is now. */
export function quickCondition(expression: Expression, live: LiveState, roots: Roots): () => boolean {
  const inGeneral = (): boolean => match(expression, (path) => live.readingOf(path)) !== undefined;
  const quick = (operand: Expression): Getter | undefined => {
    if (operand.type === 'literal') return operand.digits === undefined ? (): unknown => operand.value : undefined;
    const ref = operand.type === 'path' && isFixed(operand.path) ? live.resolve(operand.path, 1)[0] : undefined;
    return ref && getterOf(ref, roots);
  };
  const isLabelled = pathsIn(expression).some((path) => labelsIn(path).some(Boolean));
  if ((expression.type === 'and' || expression.type === 'or') && !isLabelled) {
    const [left, right] = expression.operands.map((operand) => quickCondition(operand, live, roots));
    return expression.type === 'and' ? (): boolean => left() && right() : (): boolean => left() || right();
  }
  // The quick answer only rules a tick out. What a missing value or an object means is for the general code to say.
  if (expression.type === 'path') {
    const value = quick(expression);
    if (value) return () => Boolean(value()) && inGeneral();
  } else if (expression.type === 'comparison' && expression.operands.length === 2) {
    const [left, right] = expression.operands.map(quick);
    const [comparator] = expression.comparators;
    if (left && right) return () => compare(comparator, left(), right()) && inGeneral();
  }
  return inGeneral;
}

/** False for a path that picks its member anew in each frame, as `*` and `-1` do. */
export function isFixed(path: Path): boolean {
  const keys = path.map((segment) => (segment.type === 'name' ? segment.name : segment.type === 'key' && segment.key));
  return !hasWildcard(path) && keys.every((key) => key !== false && !String(key).startsWith('-'));
}
