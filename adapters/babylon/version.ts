import { has } from '../shared/checks.js';
import type { FoundVersion } from '../shared/versions.js';
import type { Scene } from './types.js';

const PRIVATE_METHODS = [
  '_renderForCamera',
  '_evaluateActiveMeshes',
  '_checkIntersections',
  '_renderingManager.render',
  '_engine._deleteBuffer',
  'onBeforeRenderObservable._deferUnregister',
];

export function findVersion(scene: Scene): FoundVersion {
  const { Version: version } = scene.getEngine().constructor as { Version?: string };
  return { version, missing: PRIVATE_METHODS.find((path) => !has(scene, 'function', path)) };
}
