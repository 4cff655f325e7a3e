// Settings that live on what the GPU draws with, and so are in no frame. They matter only once the game changes one.
import type { Scene } from './types.js';

const SHADOW_SETTINGS = ['darkness', 'bias', 'normalBias', 'filter', 'filteringQuality', 'blurKernel', 'blurScale'];

/** By shadow generator or GPU texture: its settings in the first frame that had it. */
const firstSeen = new WeakMap<object, unknown>();

/** A warning for each light or texture whose settings differ from the first that were seen. */
export function describeChangedSettings({ lights, textures }: Scene): string[] {
  const warnings: string[] = [];
  for (const light of lights)
    for (const generator of light.getShadowGenerators()?.values() ?? [])
      if (hasChanged(generator, SHADOW_SETTINGS.map((key) => generator[key]).join()))
        warnings.push(warningOf('The shadow settings of the light', light.name));
  // Babylon.js itself sets the sampling of a render target, and of a texture as it loads.
  for (const { name, isRenderTarget, _texture: texture } of textures)
    if (!isRenderTarget && texture?.isReady && hasChanged(texture, texture.samplingMode))
      warnings.push(warningOf('The sampling settings of the texture', name));
  return warnings;
}

function hasChanged(owner: object, settings: unknown): boolean {
  if (!firstSeen.has(owner)) firstSeen.set(owner, settings);
  return firstSeen.get(owner) !== settings;
}

function warningOf(what: string, name: string): string {
  return `${what} ${JSON.stringify(name)} have changed, and are not rewound. Set them from your state in an afterRestore.`;
}
