import { isKept } from './keep-alive.js';
import { isGui } from './overlays.js';
import { override } from './override.js';
import { classNameOf, isUnrecorded } from './rules.js';
import type { BoneHolder, Engine, Geometry, InternalTexture, Mesh, Scene, Texture } from './types.js';

const UPLOADS = ['updateRawTexture', 'updateDynamicTexture', 'updateVideoTexture'] as const;

/** The textures whose pixels have changed since a frame first held them. */
const repainted = new WeakSet<InternalTexture>();

/** Returns a function that undoes it. */
export function watchUploads(engine: Engine): () => void {
  const watchers = UPLOADS.flatMap((method) => {
    const upload = engine[method];
    // A build that imports only parts of Babylon.js may lack it.
    if (!upload) return [];
    function watcher(texture: InternalTexture | null, ...rest: unknown[]): void {
      if (texture && isKept(texture)) repainted.add(texture);
      upload!.call(engine, texture, ...rest);
    }
    return [[method, watcher] as const];
  });
  return override(engine, Object.fromEntries(watchers));
}

/** Says what a restore has left as it was in this scene. */
export function describeUnrestored(scene: Scene): string[] {
  const boneTextures = new Set(
    [...scene.skeletons, ...scene.meshes].map((each) => (each as BoneHolder)._transformMatrixTexture),
  );
  const classes = new Set(scene.materials.filter(isUnrecorded).map(classNameOf));
  return [
    scene.getPhysicsEngine?.() &&
      'The physics engine is not rewound. A seek shows where the meshes were, but a resume or a replay goes on from where the bodies are now.',
    scene.spriteManagers?.length && 'Sprites are not rewound. Set them from your state in an afterRestore.',
    scene.particleSystems.some(isUnrecorded) && 'A GPUParticleSystem is not rewound. Debug with a ParticleSystem.',
    ...[...classes].map(
      (name) => `The inputs of a ${name} are not rewound. Set them from your state in an afterRestore.`,
    ),
    scene.meshes.some(borrowsBillboard) &&
      'Babylon.js moves a billboard as it draws its instances, so they may not be restored exactly. Set billboardMode on each instance instead.',
    scene._activeMeshesFrozen && 'The frozen list of active meshes is not rewound. Debug without freezeActiveMeshes().',
    ...scene.textures.filter((texture) => !boneTextures.has(texture) && !isGui(texture)).map(describeTexture),
    ...scene.geometries.map(describeVertices),
  ].filter((message) => typeof message === 'string');
}

function borrowsBillboard({ _billboardWorldMatrix, _currentLOD }: Mesh): boolean {
  return Boolean(_billboardWorldMatrix && _currentLOD?.billboardMode);
}

function describeTexture(texture: Texture): string | undefined {
  const name = JSON.stringify(texture.name);
  if (texture.isRenderTarget && !texture._scene)
    return `The render target ${name} was disposed of, and cannot come back. Switch it off instead, or the light or mesh that has it.`;
  if (texture._texture && repainted.has(texture._texture))
    return `The pixels of the texture ${name} have changed, and are not rewound. Paint them from your state in an afterRestore.`;
  return undefined;
}

function describeVertices({ _vertexBuffers, meshes }: Geometry): string | undefined {
  // Babylon.js drops its copy of the vertices when only a part is uploaded. Instances have a copy elsewhere.
  const lost = Object.entries(_vertexBuffers).find(
    ([, vertices]) => !vertices._buffer._data && !vertices.getIsInstanced(),
  );
  return (
    lost &&
    `The ${lost[0]} data of the mesh ${JSON.stringify(meshes[0]?.name)} is only on the GPU, and is not rewound. Update it with updateVerticesData().`
  );
}
