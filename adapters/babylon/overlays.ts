// What Babylon.js draws over or behind the meshes. None of it is recorded.
import { classNameOf } from './rules.js';
import type { Scene, Texture } from './types.js';

export const isGui = (texture: Texture | null | undefined): boolean =>
  !!texture && classNameOf(texture) === 'AdvancedDynamicTexture';

const OVERLAYS: readonly (readonly [isIn: (scene: Scene) => unknown, warning: string])[] = [
  [
    ({ textures }) => textures.some(isGui),
    'The GUI is not rewound. Set its controls from your state in an afterRestore.',
  ],
  [
    // A detached post-process leaves a null.
    ({ cameras }) => cameras.some((camera) => camera._postProcesses.some(Boolean)),
    'Post-processes are not rewound. Use rewind.bind for each setting that you change.',
  ],
  [
    // A full-screen GUI is drawn by a layer.
    ({ layers, effectLayers, lensFlareSystems }) =>
      layers?.some(({ texture }) => !isGui(texture)) || effectLayers?.length || lensFlareSystems?.length,
    'Layers, such as a GlowLayer, and lens flares are not rewound. Use rewind.bind for each setting that you change.',
  ],
];

/** A warning for each kind that the scene has now. */
export function describeOverlays(scene: Scene): string[] {
  return OVERLAYS.filter(([isIn]) => isIn(scene)).map(([, warning]) => warning);
}
