// Babylon.js's classes keep settings, ids and counts of uploads in static fields and in their modules' variables. None of
// that steers a game. A build may rename a class, so each is told by what it declares itself, which a subclass does not.
import type { Scene } from './types.js';

const CLASS_NAMES = new Set(
  `Scene Node TransformNode AbstractMesh Mesh InstancedMesh LinesMesh GroundMesh TrailMesh SubMesh Bone Skeleton
  Camera TargetCamera FreeCamera UniversalCamera ArcRotateCamera FollowCamera
  Light HemisphericLight PointLight DirectionalLight SpotLight
  Material StandardMaterial MultiMaterial ShaderMaterial BackgroundMaterial PBRBaseMaterial PBRMaterial
  PBRBaseSimpleMaterial PBRMetallicRoughnessMaterial PBRSpecularGlossinessMaterial PBRBRDFConfiguration PBRClearCoatConfiguration
  PBRIridescenceConfiguration PBRAnisotropicConfiguration PBRSheenConfiguration PBRSubSurfaceConfiguration
  MaterialPluginBase DetailMapConfiguration ImageProcessingConfiguration
  BaseTexture Texture CubeTexture DynamicTexture
  ParticleSystem AnimationGroup TargetedAnimation MorphTarget Matrix`.split(/\s+/),
);

/** The members of the classes that have no `getClassName`. */
const CLASS_MEMBERS = [
  ['_inheritParticleInfoToSubEmitter'], // Particle
  ['underlyingResource'], // DataBuffer
  ['_computeHashCode'], // VertexBuffer
  ['hasRunningRuntimeAnimations'], // Animation
  ['_addPlugin'], // MaterialPluginManager
  ['updateMipLevel'], // RawTexture
  ['addKeyboard', 'addGamepad'], // A camera's inputs
  ['push', 'sort', 'reset', 'dispose', 'concat', 'contains'], // SmartArray
];

/** Words of the default `updateFunction` of particles, whose loop counter a build for ES5 moves into a closure. */
const PARTICLE_UPDATE = ['_fetchR', '_inheritParticleInfoToSubEmitters', 'recycleParticle'];

export function isHarmless(value: object, scene: Scene): boolean {
  if (typeof value !== 'function') return false;
  const source = Function.prototype.toString.call(value);
  return (
    isEngineClass(value) || isCameraHandler(value, scene) || PARTICLE_UPDATE.every((word) => source.includes(word))
  );
}

function isEngineClass({ prototype = {} }: { prototype?: object }): boolean {
  const declares = (member: string): boolean => Object.hasOwn(prototype, member);
  if (CLASS_MEMBERS.some((members) => members.every(declares))) return true;
  const { getClassName } = prototype as { getClassName?: unknown };
  // The name is read from the source, since a game's own method may not run without an instance.
  return declares('getClassName') && CLASS_NAMES.has(/return\s*["'`](\w+)/.exec(String(getClassName))?.[1] ?? '');
}

/** Such a handler runs between frames, and what it does to the camera is recorded. */
function isCameraHandler(code: object, { cameras }: Scene): boolean {
  return cameras.some(({ inputs }) =>
    Object.values(inputs?.attached ?? {}).some((input) => Object.values(input).includes(code)),
  );
}
