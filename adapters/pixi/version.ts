import { describeNewFields } from '../shared/probe.js';
import type { FoundVersion } from '../shared/versions.js';
import { basePrototypeOf } from './parts.js';
import { isPixi7 } from './v7/index.js';
import { isPixi8 } from './v8/index.js';

interface Stage {
  renderGroup?: { instructionSet?: { renderPipes?: { batch?: { renderer?: { initHook?: { init(): void } } } } } };
}

const DEVTOOLS_HOOK = '__PIXI_RENDERER_INIT__';

/** Those of a new Container, from 8.11 on. */
const FIELDS = `_events _eventsCount _cx _cy _sx _sy _origin _pivot _position _rotation _scale _skew _updateFlags
  _didContainerChangeTick _didLocalTransformChangeId _didViewChangeTick children destroyed didChange didViewUpdate effects
  globalDisplayStatus groupAlpha groupBlendMode groupColor groupColorAlpha groupTransform includeInBuild isSimple
  layerParentId localAlpha localBlendMode localColor localDisplayStatus localTransform measurable parent parentRenderGroup
  parentRenderGroupIndex parentRenderLayer relativeGroupTransform relativeRenderGroupDepth renderGroup uid updateTick`;

/** No container leads to the module that has Pixi's version. So this asks a script tag's global, or else the renderer. */
export function findVersion(stage: object): FoundVersion {
  const version = versionOfGlobal(stage) ?? versionOfRenderer(stage);
  if (!isPixi8(stage) && !isPixi7(stage)) return { version, missing: "a Container's change counters" };
  const isBefore811 = !('_origin' in stage) && '_didChangeId' in stage;
  if (version !== undefined || !isPixi8(stage) || isBefore811) return { version };
  const Container = basePrototypeOf(stage).constructor as new () => object;
  return { untested: describeNewFields('container', new Container(), FIELDS) };
}

function versionOfGlobal(stage: object): string | undefined {
  const PIXI = Reflect.get(globalThis, 'PIXI') as { VERSION?: string; Container?: new () => object } | undefined;
  return PIXI?.Container && stage instanceof PIXI.Container ? PIXI.VERSION : undefined;
}

/** A stage leads to its renderer once it has been drawn, and a renderer tells its version to Pixi's devtools. */
export function versionOfRenderer(stage: object): string | undefined {
  const system = (stage as Stage).renderGroup?.instructionSet?.renderPipes?.batch?.renderer?.initHook;
  if (!system) return undefined;
  const devtools = Object.getOwnPropertyDescriptor(globalThis, DEVTOOLS_HOOK);
  let version: string | undefined;
  Reflect.set(globalThis, DEVTOOLS_HOOK, (_: object, told: string) => (version = told));
  system.init();
  if (devtools) Reflect.set(globalThis, DEVTOOLS_HOOK, devtools.value);
  else Reflect.deleteProperty(globalThis, DEVTOOLS_HOOK);
  return version;
}
