// The parts of Babylon.js that the adapter uses.
import type { Fields } from '../shared/caches.js';

type Upload = (texture: InternalTexture | null, ...rest: unknown[]) => void;

export interface Engine {
  isWebGPU: boolean;
  _deltaTime: number;
  _fps: number;
  getDeltaTime(): number;
  getFps(): number;
  getLoadedTexturesCache(): InternalTexture[];
  updateDynamicVertexBuffer(buffer: object, data: object): void;
  updateDynamicIndexBuffer(buffer: object, indices: object): void;
  updateRawTexture?: Upload;
  updateDynamicTexture?: Upload;
  updateVideoTexture?: Upload;
  _deleteBuffer(): void;
}

export interface Observer {
  _willBeUnregistered: boolean;
}

export interface Observable {
  notifyObservers(): void;
  _deferUnregister(observer: Observer): void;
}

export interface ActionManager extends Fields {
  actions: { trigger: number }[];
  processTrigger(): void;
}

export interface Scene {
  meshes: Mesh[];
  transformNodes: Node[];
  lights: Light[];
  cameras: Camera[];
  activeCamera: Camera | null;
  materials: Fields[];
  geometries: Geometry[];
  textures: Texture[];
  skeletons: Skeleton[];
  morphTargetManagers: { influences: unknown }[];
  particleSystems: ParticleSystem[];
  spriteManagers?: unknown[];
  layers?: { texture: Texture | null }[];
  effectLayers?: unknown[];
  lensFlareSystems?: unknown[];
  actionManager?: ActionManager;
  renderTargetsEnabled: boolean;
  postProcessesEnabled: boolean;
  onBeforeAnimationsObservable: Observable;
  onBeforeRenderObservable: Observable;
  onAfterRenderObservable: Observable;
  _activeMeshesFrozen: boolean;
  _animationTimeLast?: number;
  _renderingManager: { render(): void };
  render(...args: unknown[]): void;
  getEngine(): Engine;
  getPhysicsEngine?(): unknown;
  getRenderId(): number;
  getUniqueId(): number;
  getWaitingItemsCount(): number;
  updateTransformMatrix(): void;
  _animate(...args: unknown[]): void;
  _checkIntersections(): void;
  _evaluateActiveMeshes(): void;
  _renderForCamera(...args: unknown[]): void;
}

export interface Matrix extends Fields {
  markAsUpdated(): void;
}

export interface Node extends Fields {
  name: string;
  parent: Node | null;
  _currentRenderId: number;
  _childUpdateId: number;
  _parentUpdateId: number;
  _worldMatrix: Matrix;
  isSynchronized(): boolean;
  getWorldMatrix(): Matrix;
  computeWorldMatrix(): Matrix;
}

export interface Light extends Node {
  getShadowGenerators(): Map<unknown, Fields> | null;
}

export interface Camera extends Node {
  inputs?: { attached: Record<string, Fields> };
  _postProcesses: (object | null)[];
  _cache: { mode?: number };
}

export interface Mesh extends Node {
  subMeshes?: Fields[];
  _currentLOD?: Mesh;
  _thinInstanceDataStorage?: { matrixBuffer: Buffer | null; matrixData: object | null };
  _userThinInstanceBuffersStorage?: {
    data: Record<string, object>;
    vertexBuffers: Record<string, VertexBuffer | null>;
  };
  getBoundingInfo(): unknown;
  _rebuild(dispose: boolean): void;
}

export interface Buffer extends Fields {
  _engine: Engine;
  _updatable: boolean;
  _buffer: object | null;
  _data: object | null;
}

export interface VertexBuffer {
  _buffer: Buffer;
  getIsInstanced(): boolean;
}

export interface Geometry extends Fields {
  meshes: Mesh[];
  _engine: Engine;
  _indices: object;
  _indexBuffer: object | null;
  _vertexBuffers: Record<string, VertexBuffer>;
  _disposeVertexArrayObjects(): void;
  _resetPointsArrayCache(): void;
}

export interface UniformBuffer {
  getBuffer(): object | null;
  _rebuild(): void;
}

export interface InternalTexture {
  isReady: boolean;
  samplingMode: number;
  _references: number;
  dispose(): void;
}

export interface Texture extends Fields {
  name: string;
  isRenderTarget: boolean;
  renderList?: unknown[] | null;
  _texture: InternalTexture | null;
  update(data: unknown): void;
}

/** A skeleton, or a mesh that has a pose of its own. */
export interface BoneHolder {
  _transformMatrixTexture?: Texture | null;
  _transformMatrices?: Float32Array;
  _bonesTransformMatrices?: Float32Array;
}

export interface Skeleton extends Fields {
  prepare(evenIfPrepared: boolean): void;
}

export interface ParticleSystem extends Fields {
  particles: object[];
  _scene: Scene;
  _useInstancing: boolean;
  _vertexData: Float32Array;
  _vertexBuffer: Buffer | null;
  _vertexArrayObject?: object | null;
  animate(preWarmOnly?: boolean): void;
  isReady(): boolean;
  _appendParticleVertices(offset: number, particle: object): void;
}
