import type { Fields } from '../../adapters/shared/caches.js';
import { watchCalls } from '../../adapters/shared/last-call.js';
import { THREE_VERSIONS } from '../../adapters/shared/ranges.js';
import { warnOnce } from '../../adapters/shared/versions.js';
import { isHarmless } from '../../adapters/three/harmless.js';
import { projectThree } from '../../adapters/three/projection.js';
import { refresh } from '../../adapters/three/refresh.js';
import { isCache, isResource, isThrees } from '../../adapters/three/rules.js';
import type { Object3D } from '../../adapters/three/types.js';
import { describeUnrestored, noteVersion } from '../../adapters/three/unrecorded.js';
import { findVersion } from '../../adapters/three/version.js';
import { isObject } from '../base/check.js';
import { rewrittenCode, type ScopeAccess, type VariableAccess } from '../base/rewritten.js';
import { ownValue } from '../capture/classify/class-info.js';
import { Variable } from '../capture/hidden/variable.js';
import type { Engine, Host } from './engine.js';

/** A WebGLRenderer keeps about 60 variables in its constructor, so a smaller scope needs no look. */
const MIN_RENDERER_VARIABLES = 20;

export function three({ rewind, worlds, versions }: Host): Engine {
  let isChecked = false;
  return {
    names: /^(?:three|THREE)$/,
    // Pixi's textures have `isTexture` too.
    recognizes: (value) => isThrees(value) && !('uvs' in value),
    claims: isThrees,
    ignore: isCache,
    opaque(value): boolean {
      noteVersion(value as Fields);
      if (ownValue(value, 'isScene') === true)
        worlds.add(value, () => ({
          project: (target) => projectThree(target, () => [value]),
          drawn: watchCalls(value, 'onAfterRender'),
        }));
      return isResource(value);
    },
    harmless: isHarmless,
    afterRestore(objects): void {
      const tops: Object3D[] = [];
      for (const value of objects as Iterable<Fields>) {
        if (!isThrees(value)) continue;
        refresh(value);
        warnOnce(rewind, describeUnrestored(value));
        if (value.isObject3D && !value.parent) tops.push(value as Object3D);
      }
      if (!isChecked && tops.length > 0) versions.check(THREE_VERSIONS, () => findVersion(tops[0]));
      isChecked ||= tops.length > 0;
      for (const top of tops) if (top.isScene) top.updateMatrixWorld();
    },
  };
}

/**
 * A renderer's variables mirror the GPU, and must not be rewound. But `setAnimationLoop` keeps the game's callback in one
 * of them, and that may be the only way to the game's state. So each is recorded only while it holds a function.
 */
export function narrowRendererScope(
  scope: ScopeAccess,
  variables: readonly VariableAccess[],
): VariableAccess[] | undefined {
  if (variables.length < MIN_RENDERER_VARIABLES) return undefined;
  const values = variables.map(([, get]) => new Variable(get).current);
  if (!values.some((value) => isRendererOf(scope, value))) return undefined;
  return variables.filter(([, , set], index) => set && isCallbackOrNull(values[index])).map(onlyCallback);
}

function isRendererOf(scope: ScopeAccess, value: unknown): boolean {
  if (!isObject(value) || ownValue(value, 'isWebGLRenderer') !== true) return false;
  return Object.keys(value).some((key) => {
    const method = ownValue(value, key);
    return typeof method === 'function' && rewrittenCode()!.scopeOf(method) === scope;
  });
}

function isCallbackOrNull(value: unknown): boolean {
  return value === null || typeof value === 'function';
}

function onlyCallback([name, get, set]: VariableAccess): VariableAccess {
  const callback = (): unknown => (typeof get() === 'function' ? get() : null);
  return [name, callback, (value): void => (value === callback() ? undefined : set!(value))];
}
