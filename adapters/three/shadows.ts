import type { RenderTarget, Shadow } from './types.js';

/** The map that a shadow gave up for a frame from before its first render. */
const setAside = new WeakMap<Shadow, RenderTarget>();

/**
 * The renderer makes a shadow's map when there is none, and only then works out the projection of its camera. The camera
 * is recorded and the map is not, so this gives the shadow a map if, and only if, it had a fitting one in that frame.
 */
export function refreshShadow(shadow: Shadow): void {
  const map = shadow.map ?? setAside.get(shadow);
  shadow.needsUpdate = true;
  if (!map) return;
  if (hasBeenRendered(shadow) && fits(map, shadow)) {
    shadow.map = map;
  } else {
    // This frees its memory on the GPU. The renderer allocates that again if the map is put back.
    map.dispose();
    setAside.set(shadow, map);
    shadow.map = null;
  }
}

/** Each render moves the camera to the light, and turns it. */
function hasBeenRendered({ camera }: Shadow): boolean {
  return camera.position.lengthSq() > 0 || camera.quaternion.w !== 1;
}

function fits(map: RenderTarget, shadow: Shadow): boolean {
  if (map.isWebGLCubeRenderTarget) return map.width === shadow.mapSize.x;
  const { x, y } = shadow.getFrameExtents();
  return map.width === shadow.mapSize.x * x && map.height === shadow.mapSize.y * y;
}
