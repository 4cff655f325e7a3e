// What is recorded: all that Babylon.js keeps on the CPU, its world matrices and dirty flags included, so that a restored
// scene needs nothing worked out again. Left out is what only drawing changes, since that depends on when shaders compile.
import { type Fields, hasKeys, ignoring } from '../shared/caches.js';
import { atFirstSight } from '../shared/first-sight.js';

const marked =
  (...keys: string[]) =>
  (value: object): boolean =>
    hasKeys(value, ...keys);
const words = (text: string): string[] => text.split(/\s+/);

const isNode = marked('_nodeDataStorage');
export const isMesh = marked('_internalAbstractMeshDataInfo');
export const isMatrix = marked('updateFlag', '_m');
export const isGeometry = marked('_vertexBuffers', 'releaseForMesh');
const isBuffer = marked('_updatable', 'createVertexBuffer');
export const isParticleSystem = marked('_stockParticles');
export const isActionManager = marked('actions', 'processTrigger');
const isScene = marked('_isScene');
const isCamera = marked('_isCamera');
const isLight = marked('_isLight');
const isMaterial = marked('_storeEffectOnSubMeshes');
const isTexture = marked('getInternalTexture');
const isObservable = marked('_observers', 'notifyObservers');
const isAnimation = marked('targetPropertyPath');
const isAnimatable = marked('_localDelayOffset');
const isVertexBuffer = marked('_ownsBuffer');
const isDataBuffer = marked('underlyingResource');

/** A shadow map fits such a light's frustum to the meshes each time that it is drawn. */
const fitsItsShadow = atFirstSight((owner) => isLight(owner) && owner.autoUpdateExtends === true);

/** A scene's private fields are mostly the renderer's. These are the game's. */
const SCENE_STATE = new Set(
  words(`_activeAnimatables _activeCamera _activeCameras _animationPropertiesOverride _animationRatio
    _animationStepEvaluated _animationStepWriteCount _animationTime _animationTimeLast _animationWriteCount
    _animationWrites _clearColor _currentInternalStep _currentStepId _defaultMaterial _environmentTexture _fogEnabled
    _fogMode _forcePointsCloud _forceWireframe _geometriesByUniqueId _imageProcessingConfiguration _lightsEnabled
    _onAfterCameraRenderObserver _onAfterRenderObserver _onBeforeCameraRenderObserver _onBeforeRenderObserver
    _shadowsEnabled _skeletonsEnabled _texturesEnabled _timeAccumulator _toBeDisposed`),
);

const isListedCache = ignoring([
  [
    isScene,
    words(`render getUniqueId customRenderTargets effectLayers frameGraphs layers lensFlareSystems objectRenderers
      onDataLoadedObservable onReadyObservable postProcesses postProcessManager proceduralTextures reflectionProbes
      sounds soundTracks spriteManagers`),
  ],
  [
    isNode,
    words(`_currentRenderId _childUpdateId _parentUpdateId _renderId _uniformBuffer _worldMatrixDeterminant
      _worldMatrixDeterminantIsDirty`),
  ],
  [
    isMesh,
    words(`_instanceDataStorage _userInstancedBuffersStorage _renderingGroup _occlusionQuery __occlusionDataStorage
      _currentLOD _distanceToCamera _previousWorldMatrix _billboardWorldMatrix _color4`),
  ],
  [
    marked('_actAsRegularMesh'),
    words(`_isActive _onlyForInstances _isActiveIntermediate _onlyForInstancesIntermediate _actAsRegularMesh _currentLOD
      _currentLODIsUpToDate _positions _wasActiveLastFrame _pipelinePendingFrameId _pipelineDrawnFrameId
      _pipelineWaitOwner`),
  ],
  [marked('_preActivateId'), words('_preActivateId _effectiveMaterial _effectiveSideOrientation')],
  [marked('strides', 'vertexBuffers'), ['vertexArrayObjects']],
  [
    marked('verticesStart', '_renderingMesh'),
    words(`_drawWrappers _mainDrawWrapperOverride _currentMaterial _currentMaterials _linesIndexBuffer _linesIndexCount
      _lastColliderWorldVertices _lastColliderTransformMatrix _trianglePlanes _wasDispatched _queuedMask _queueStamp
      _queueOrder _alphaIndex _distanceToCamera _renderId _indirectDrawBuffers`),
  ],
  [
    isCamera,
    words(`_activeMeshes _projectionMatrix _transformMatrix _frustumPlanes _refreshFrustumPlanes _hasMoved _postProcesses
      _viewHistories _viewHistoryResetId renderPassId`),
  ],
  // What a camera's projection was made from, which includes the size of the canvas.
  [
    marked('aspectRatio', 'fovMode', 'renderWidth'),
    words(`mode minZ maxZ fov fovMode projectionPlaneTilt aspectRatio renderWidth renderHeight orthoLeft orthoRight
      orthoTop orthoBottom obliqueAngle obliqueLength obliqueOffset`),
  ],
  [
    isLight,
    words(`_currentViewDepth _lastUseSpecular _needProjectionMatrixCompute _viewMatrix _projectionMatrix
      transformedPosition transformedDirection`),
  ],
  [fitsItsShadow, words('_orthoLeft _orthoRight _orthoTop _orthoBottom')],
  [isGeometry, words('_vertexArrayObjects _positions _positionsCache')],
  [(owner) => isVertexBuffer(owner) || isDataBuffer(owner) || isAnimation(owner), ['uniqueId']],
  [marked('animation', 'target'), ['uniqueId']],
  [isMatrix, ['updateFlag']],
  [
    isMaterial,
    words(`_uniformBuffer _uniformBufferLayoutBuilt _drawWrapper _activeEffect _materialContext _eventInfo _dirtyCallbacks
      _drawCacheVersion _recordedDrawReferences _normalMatrix _worldViewProjectionMatrix _globalAmbientColor
      _lightingInfos _renderTargets _cacheHasRenderTargetTextures _shadersLoaded _needToBindSceneUbo _renderId
      prePassConfiguration`),
  ],
  // The material of a LinesMesh is given the mesh's colour as it is drawn.
  [(owner) => isMaterial(owner) && owner.name === 'colorShader', ['_colors4', '_options']],
  [marked('_pluginDefineNames'), ['_pluginDefineNames']],
  [isTexture, words('_rowGenerationMatrix _projectionModeMatrix _t0 _t1 _t2 _uid onLoadObservable')],
  [
    isParticleSystem,
    words(`_currentRenderId _drawWrappers _customWrappers _vertexArrayObject _wasDispatched _shadersLoaded
      _renderPassObserver _imageProcessingConfigurationDefines`),
  ],
  [marked('particleSystem', 'lifeTime'), ['id']],
  [marked('bones', '_meshesWithPoseMatrix'), ['_currentRenderId']],
  [marked('_id', 'data', 'pushNoDuplicate'), words('_id _duplicateId')],
  [marked('_id', 'data', 'reset'), ['_id']],
  [isObservable, ['_eventState']],
]);

export function isCache(owner: object, key: PropertyKey): boolean {
  if (typeof key !== 'string') return false;
  // The renderer's lists leave this mark on their members.
  if (key === '__smartArrayFlags') return true;
  if (isScene(owner) && key.startsWith('_')) return !SCENE_STATE.has(key);
  // A material's plugin manager holds little but shader code.
  if (hasKeys(owner, '_plugins', '_activePlugins')) return key !== '_plugins';
  if (/^_(?:cached|texturesVersion|callbackPlugin)/.test(key) && (isMaterial(owner) || isTexture(owner))) return true;
  return isListedCache(owner, key);
}

/** The arrays that are kept by reference: comparing a model's vertices each tick would cost more than all the rest. */
const fixedArrays = new WeakSet<object>();
const isFixedArray = atFirstSight((array) => fixedArrays.has(array));

const noteFixedArrays = atFirstSight((owner) => {
  for (const array of fixedArraysOf(owner)) if (array) fixedArrays.add(array);
});

function fixedArraysOf(owner: Fields): unknown[] {
  if (isBuffer(owner)) return owner._updatable || owner._instanced ? [] : [owner._data];
  if (isGeometry(owner)) return [owner._indices];
  if (isParticleSystem(owner)) return [owner._vertexData];
  return [owner._positions, owner._normals, owner._tangents, owner._uvs];
}

const holdsArrays = (value: object): boolean =>
  isBuffer(value) || isGeometry(value) || isParticleSystem(value) || hasKeys(value, 'onInfluenceChanged');

/** Keys that tell the engine, effects, and the wrappers of what is on the GPU. */
const GPU_MARKS = words('_hardwareTexture _uniformLocations _pipelineContext drawContext wipeCaches');
/** Classes that work on the GPU or in WebAssembly, or that only draw. */
const UNRECORDED_CLASSES =
  /ShadowGenerator|PostProcess|RenderingPipeline|Layer$|^NodeMaterial|^GPUParticle|^Sprite|^Physics|^Sound$|^AdvancedDynamic/;

export function classNameOf(value: object): string {
  const { getClassName } = value as Fields;
  return typeof getClassName === 'function' ? String(getClassName.call(value)) : '';
}

/** What the engine draws into, and the lookup table that it loads for the first PBR material. */
function isEnginesTexture({ isRenderTarget, name }: Fields): boolean {
  return isRenderTarget === true || /^data:Environment\w*BRDFTexture/.test(String(name));
}

export function isResource(value: object, scene: object): boolean {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return isFixedArray(value as unknown as Fields);
  if (isScene(value)) return value !== scene;
  if (holdsArrays(value)) noteFixedArrays(value as Fields);
  if (isTexture(value) && isEnginesTexture(value as Fields)) return true;
  return GPU_MARKS.some((key) => key in value) || hasKeys(value, '_host', 'linkWithMesh') || isUnrecorded(value);
}

export function isUnrecorded(value: object): boolean {
  return 'getClassName' in value && UNRECORDED_CLASSES.test(classNameOf(value));
}

const NAMELESS_KINDS = [isObservable, isAnimation, isAnimatable, isGeometry, isBuffer, isVertexBuffer, isActionManager];

/** Whether an object needs these rules, wherever the game keeps it. */
export function isBabylons(value: object): boolean {
  if ('getClassName' in value || GPU_MARKS.some((key) => key in value)) return true;
  return NAMELESS_KINDS.some((isKind) => isKind(value)) || hasKeys(value, 'particleSystem', 'lifeTime');
}
