// A filter keeps its settings in its own fields, and in `groups[n].resources[m].uniforms`. All else is the renderer's.
import { type Fields, hasKeys, ignoring } from '../../shared/caches.js';

interface BoundResource {
  readonly destroyed?: boolean;
  on?(event: string, listener: unknown, context: object): unknown;
  off?(event: string, listener: unknown, context: object): unknown;
}

interface BindGroup {
  readonly resources: Record<string, BoundResource | null> | null;
  onResourceChange(resource: BoundResource): void;
}

export const isFilter = (value: object): boolean => hasKeys(value, 'glProgram', 'groups', 'apply');
export const isUniformGroup = (value: object): boolean => hasKeys(value, 'uniformStructures', 'uniforms');
export const isBindGroup = (value: object): boolean => hasKeys(value, 'setResource', 'onResourceChange');
const isBlurPass = (filter: object): boolean => hasKeys(filter, 'horizontal', 'passes', '_uniforms');

interface FilterSystem {
  applyFilter(filter: object, input: object, output: object, clears: boolean): void;
}

/**
 * Early releases do not clear the pooled texture that a blur's first pass draws to, so the next pass reads what earlier
 * frames left there. This clears it, as later releases do. A minifier keeps the words that tell those releases.
 */
export function clearBeforeBlur(value: object): void {
  if (!isFilter(value) || !isBlurPass(value)) return;
  const prototype = Object.getPrototypeOf(value) as { apply(system: FilterSystem, ...rest: unknown[]): void };
  const { apply } = prototype;
  if (!/applyFilter\([^()]*\.renderer\.type/.test(String(apply))) return;
  prototype.apply = function (this: { passes: number }, system, ...rest): void {
    let calls = 0;
    const applyFilter: FilterSystem['applyFilter'] = (filter, input, output, clears) =>
      system.applyFilter(filter, input, output, (this.passes > 1 && calls++ === 0) || clears);
    apply.call(this, Object.assign(Object.create(system) as FilterSystem, { applyFilter }), ...rest);
  };
}

/** The objects that hold a filter's bind groups. */
const groupLists = new WeakSet<object>();
/** The parts of filters that hold no settings. */
const wiring = new WeakSet<object>();

/** Call it for each object that the history reaches. A filter's parts are plain objects, told only by who holds them. */
export function noteSettings(value: Fields): void {
  if (!isFilter(value) || !value.groups) return;
  groupLists.add(value.groups);
  // A blur works out its one uniform as it draws.
  for (const part of [value.resources, value._uniformBindMap, isBlurPass(value) && value._uniforms])
    if (part) wiring.add(part);
}

export const isFilterWiring = (value: object): boolean => wiring.has(value);

const isListedCache = ignoring([
  [isFilter, ['uid', '_events', '_eventsCount']],
  // The renderer puts its own group first.
  [(owner) => groupLists.has(owner), ['0']],
  // A DisplacementFilter takes these from its sprite as it draws.
  [(owner) => hasKeys(owner, 'uFilterMatrix', 'uRotation'), ['uFilterMatrix', 'uRotation']],
]);

export function isFilterCache(owner: object, key: PropertyKey): boolean {
  if (isUniformGroup(owner)) return key !== 'uniforms';
  if (isBindGroup(owner)) return key !== 'resources';
  // A filter that is a root has not been noted yet.
  if (key === 'groups') noteSettings(owner as Fields);
  return isListedCache(owner, key);
}

/** Has a restored bind group follow its resources, and work out again the key that WebGPU caches it by. */
export function rebind(value: object): void {
  const group = value as BindGroup;
  for (const resource of Object.values(group.resources ?? {})) {
    if (!resource || resource.destroyed) continue;
    resource.off?.('change', group.onResourceChange, group);
    resource.on?.('change', group.onResourceChange, group);
    group.onResourceChange(resource);
  }
}
