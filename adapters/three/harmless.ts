// three's classes whose code writes to variables of their module: a counter of ids, a scratch value, a shared geometry.
import { type ClassMethods, isOneOf } from '../shared/classes.js';

/** Each sets a flag of its own name, such as `isMesh`, which a subclass of the game's only inherits. */
const FLAGGED = [
  ...['Object3D', 'Camera', 'PerspectiveCamera', 'Sprite', 'Line', 'Points', 'Mesh', 'SkinnedMesh', 'InstancedMesh'],
  ...['BatchedMesh', 'BufferGeometry', 'BufferAttribute', 'Material', 'Texture', 'Source', 'TextureSource'],
  ...['UniformsGroup', 'Color', 'Matrix4'],
];
const SETS_FLAG = new RegExp(`\\.is(?:${FLAGGED.join('|')})\\s*=\\s*(?:true|!0)`);

const UNFLAGGED: readonly ClassMethods[] = [
  ['setDirection', 'setLength', 'setColor'], // ArrowHelper
  ['setFromProjectionMatrix', 'intersectsSprite'], // Frustum
  ['getMasterVolume', 'updateMatrixWorld'], // AudioListener
  ['getRefDistance', 'updateMatrixWorld'], // PositionalAudio
];

/** Whether the state that this class or function hides from the recorder is three's own, which no game depends on. */
export function isHarmless(holder: object): boolean {
  if (typeof holder !== 'function') return false;
  return isOneOf(holder, UNFLAGGED) || SETS_FLAG.test(Function.prototype.toString.call(holder));
}
