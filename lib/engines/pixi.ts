import { withDescendants } from '../../adapters/pixi/parts.js';
import { projectPixi } from '../../adapters/pixi/projection.js';
import type { Container, PixiRules } from '../../adapters/pixi/types.js';
import { describeUnrestored, noteSettings } from '../../adapters/pixi/unrecorded.js';
import { isPixi7, rulesForPixi7 } from '../../adapters/pixi/v7/index.js';
import * as v7 from '../../adapters/pixi/v7/rules.js';
import { isPixi8, rulesForPixi8 } from '../../adapters/pixi/v8/index.js';
import * as v8 from '../../adapters/pixi/v8/rules.js';
import { findVersion } from '../../adapters/pixi/version.js';
import { type Fields, hasKeys } from '../../adapters/shared/caches.js';
import { watchCalls } from '../../adapters/shared/last-call.js';
import { PIXI_VERSIONS } from '../../adapters/shared/ranges.js';
import { warnOnce } from '../../adapters/shared/versions.js';
import type { Engine, Host } from './engine.js';
import type { Worlds } from './worlds.js';

/** The rules that need no container to start from. */
type PlainRules = Pick<PixiRules, 'isCache' | 'isResource' | 'isPixis'>;

const isTicker = (value: object): boolean => hasKeys(value, 'deltaMS', 'addOnce');

/** Of any version. */
function isStage(value: object): boolean {
  return (
    hasKeys(value, 'addChild', 'getBounds', 'children') &&
    !Reflect.get(value, 'parent') &&
    !Reflect.get(value, 'destroyed')
  );
}

/** A part of the renderer, which a ticker's listener or a timer leads to. The event system knows what is pressed. */
function isSystem(value: object): boolean {
  const hasRenderer = '_renderer' in value || 'renderer' in value;
  return hasRenderer && 'extension' in Object(value.constructor) && !('rootBoundary' in value);
}

/** The renderer listens for `unload` on what it has drawn, so that depends on what the GPU holds, and not on the game. */
function isRenderersListener(owner: object, key: PropertyKey): boolean {
  return key === '_eventsCount' ? v8.isContainer(owner) : key === 'unload' && isListenerTable(owner);
}

/** EventEmitter3 makes each from a prototype that has none itself. */
function isListenerTable(value: object): boolean {
  return Object.getPrototypeOf(value) !== null && !(value instanceof Object);
}

function recountListeners(container: Fields): void {
  container._eventsCount = Reflect.ownKeys(container._events as object).length;
}

function stageOf(child: object): Container {
  const { parent } = child as { parent?: object };
  return parent ? stageOf(parent) : (child as Container);
}

/** Pixi 8 gives a container its pipes when it first draws it as a whole. */
function addStageOf(child: object, worlds: Worlds): void {
  const stage = stageOf(child) as { renderGroup?: { instructionSet: { renderPipes?: object } } };
  worlds.add(stage, () => ({
    project: (target) => projectPixi(target, stage, isPixi7(stage)),
    drawn: isPixi7(stage)
      ? watchCalls(stage, 'render')
      : (): boolean => stage.renderGroup?.instructionSet.renderPipes !== undefined,
  }));
}

export const pixi8 = (host: Host): Engine => pixi(host, v8, isPixi8, rulesForPixi8);
export const pixi7 = (host: Host): Engine => pixi(host, v7, isPixi7, rulesForPixi7);

function pixi(
  { rewind, worlds, versions, isPage }: Host,
  plain: PlainRules,
  isContainer: (value: object) => boolean,
  rulesFor: (container: Container) => PixiRules,
): Engine {
  let rules: PixiRules | undefined;
  let isChecked = false;
  return {
    names: /^(?:pixi|pixi[.-]js|pixi__js|PIXI|@pixi\/(?!sound|ui|react).+)$/,
    needsSourceMap: 'Pixi',
    // three's textures have `isTexture` too, and both versions have the same ticker.
    recognizes: (value) => plain.isPixis(value) && !('mapping' in value) && !isTicker(value),
    claims: (value) => plain.isPixis(value),
    ignore: (owner, key) => plain.isCache(owner, key) || isRenderersListener(owner, key),
    opaque(value): boolean {
      if (!rules && isContainer(value) && !Reflect.get(value, 'destroyed')) rules = rulesFor(value as Container);
      if (isContainer(value) && Reflect.get(value, 'parent')) addStageOf(value, worlds);
      noteSettings(value as Fields);
      return isTicker(value) ? !isPage() : (rules ?? plain).isResource(value) || isSystem(value);
    },
    // The event system wraps its settings in a proxy, only to hear of changes.
    harmless: (value) => hasKeys(value, 'globalMove', 'wheel') || (rules?.isHarmless(value) ?? false),
    afterOutsideWrites(objects): void {
      const own = objects.filter((value) => plain.isPixis(value));
      if (own.length === 0) return;
      const stages = new Set(own.filter(isContainer).map(stageOf));
      rules?.refresh(new Set([...own, ...[...stages].flatMap(withDescendants)]));
    },
    afterRestore(objects): void {
      // By now the stage has been drawn, and leads to the renderer, which knows its version.
      const stage = isChecked ? undefined : [...objects].find(isStage);
      if (stage) versions.check(PIXI_VERSIONS, () => findVersion(stage));
      isChecked ||= stage !== undefined;
      rules?.refresh(objects);
      for (const value of objects as Iterable<Fields>) {
        if (v8.isContainer(value)) recountListeners(value);
        warnOnce(rewind, describeUnrestored(value));
      }
    },
  };
}
