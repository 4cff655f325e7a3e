import type { Fields } from '../shared/caches.js';
import { isActionManager, isGeometry, isMatrix, isMesh, isParticleSystem } from './rules.js';
import type {
  ActionManager,
  BoneHolder,
  Buffer,
  Geometry,
  Matrix,
  Mesh,
  ParticleSystem,
  Scene,
  UniformBuffer,
} from './types.js';

/** Brings what the GPU holds of a restored object up to date. It changes nothing that is recorded. */
export function refresh(value: Fields): void {
  if (isMatrix(value)) return refreshMatrix(value as Matrix);
  if (isMesh(value)) refreshMesh(value as Mesh);
  else if (isGeometry(value)) refreshGeometry(value as Geometry);
  else if (isParticleSystem(value)) refreshParticles(value as ParticleSystem);
  else if (isActionManager(value)) countTriggers(value as ActionManager);
  if ('_transformMatrixTexture' in value) uploadBones(value as BoneHolder);
  if ('_uniformBuffer' in value) reviveUniforms(value._uniformBuffer as UniformBuffer | undefined);
}

/** For the end of a replay, which draws nothing. */
export function refreshScene(scene: Scene): void {
  const { meshes, geometries, materials, lights, skeletons, particleSystems } = scene;
  for (const list of [meshes, geometries, materials, lights, skeletons, particleSystems]) list.forEach(refresh);
}

/** A matrix is uploaded only when its `updateFlag` is new. */
function refreshMatrix(matrix: Matrix): void {
  const { _isIdentity, _isIdentityDirty, _isIdentity3x2, _isIdentity3x2Dirty } = matrix;
  matrix.markAsUpdated();
  Object.assign(matrix, { _isIdentity, _isIdentityDirty, _isIdentity3x2, _isIdentity3x2Dirty });
}

function refreshMesh(mesh: Mesh): void {
  // This drops the buffers of its instances, and has its shaders chosen again.
  mesh._rebuild(true);
  const { _thinInstanceDataStorage: matrices, _userThinInstanceBuffersStorage: attributes } = mesh;
  upload(matrices?.matrixBuffer, matrices?.matrixData);
  for (const [kind, data] of Object.entries(attributes?.data ?? {}))
    upload(attributes!.vertexBuffers[kind]?._buffer, data);
}

function refreshGeometry(geometry: Geometry): void {
  geometry._disposeVertexArrayObjects();
  geometry._resetPointsArrayCache();
  for (const { _buffer: buffer } of Object.values(geometry._vertexBuffers)) upload(buffer, buffer._data);
  if (geometry._indexBufferIsUpdatable && geometry._indexBuffer)
    geometry._engine.updateDynamicIndexBuffer(geometry._indexBuffer, geometry._indices);
}

function refreshParticles(system: ParticleSystem): void {
  if (!system._vertexBuffer) return;
  system._vertexArrayObject &&= null;
  const verticesEach = system._useInstancing ? 1 : 4;
  system.particles.forEach((particle, index) => system._appendParticleVertices(index * verticesEach, particle));
  upload(system._vertexBuffer, system._vertexData);
}

function upload(buffer: Buffer | null | undefined, data: object | null | undefined): void {
  if (data && buffer?._updatable && buffer._buffer) buffer._engine.updateDynamicVertexBuffer(buffer._buffer, data);
}

function uploadBones({
  _transformMatrixTexture: texture,
  _transformMatrices,
  _bonesTransformMatrices,
}: BoneHolder): void {
  if (texture?._texture) texture.update(_transformMatrices ?? _bonesTransformMatrices);
}

function reviveUniforms(uniforms: UniformBuffer | undefined): void {
  if (uniforms && !uniforms.getBuffer()) uniforms._rebuild();
}

/** The scene looks for a pointer's target only while a static count says that some action wants one. */
function countTriggers(manager: ActionManager): void {
  const { Triggers: counts } = manager.constructor as unknown as { Triggers: Record<number, number> };
  for (const { trigger } of manager.actions) counts[trigger] = (counts[trigger] || 0) + 1;
}
