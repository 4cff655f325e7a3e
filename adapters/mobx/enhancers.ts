import * as mobx from 'mobx';

/** What MobX does to a value that is stored: the annotations `observable`, and its `ref`, `shallow` and `struct`. */
export type Depth = 'deep' | 'ref' | 'shallow' | 'struct';

type Enhancer = (value: unknown, old: unknown) => unknown;

const depths = new WeakMap<Enhancer, Depth>();
let enhancerKeys: string[] | undefined;

/**
 * MobX does not tell how a field, a box or a collection was annotated. Each keeps a function that converts what is
 * stored, so this tries that function out. `holder` is an atom or an administration.
 */
export function depthOf(holder: object): Depth {
  const enhancer = Reflect.get(
    holder,
    findEnhancerKeys().find((key) => key in holder)!,
  ) as Enhancer;
  if (!depths.has(enhancer)) depths.set(enhancer, tryOut(enhancer));
  return depths.get(enhancer)!;
}

function tryOut(enhancer: Enhancer): Depth {
  const [value, equal] = [[[]], [[]]];
  const stored = enhancer(value, equal) as unknown[];
  if (stored === value) return 'ref';
  if (stored === equal) return 'struct';
  return mobx.isObservable(stored[0]) ? 'deep' : 'shallow';
}

/** MobX's production build renames its private fields, so they are looked for in a box and in a Set. */
function findEnhancerKeys(): string[] {
  const value = {};
  const isEnhancer = ([, field]: [string, unknown]): boolean => typeof field === 'function' && field(value) === value;
  const keyIn = (sample: object): string => Object.entries(sample).find(isEnhancer)![0];
  return (enhancerKeys ??= [mobx.observable.box(0, { deep: false }), mobx.observable.set([], { deep: false })].map(
    keyIn,
  ));
}

/** MobX 7 exports as `observableRef` what MobX 6 has as `observable.ref`. */
export function annotationFor(depth: Depth): mobx.AnnotationMapEntry {
  const name = `observable${depth[0].toUpperCase()}${depth.slice(1)}`;
  return Reflect.get(mobx, name) ?? Reflect.get(mobx.observable, depth);
}
