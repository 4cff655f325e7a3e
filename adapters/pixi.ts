import type { Rewind, TrackOptions } from 'tickback';
import { withDescendants } from './pixi/parts.js';
import { projectPixi } from './pixi/projection.js';
import type { Container } from './pixi/types.js';
import { describeUnrestored, noteSettings } from './pixi/unrecorded.js';
import { isPixi7, rulesForPixi7 } from './pixi/v7/index.js';
import { isPixi8, rulesForPixi8 } from './pixi/v8/index.js';
import { findVersion, versionOfRenderer } from './pixi/version.js';
import type { Fields } from './shared/caches.js';
import { has, wrongArgument } from './shared/checks.js';
import { forgetIfUnrecorded } from './shared/first-sight.js';
import { mergeOptions, type RootOptions } from './shared/options.js';
import { PIXI_VERSIONS } from './shared/ranges.js';
import { checkVersion, isRecording, warnOnce } from './shared/versions.js';

/** Rewinds a Pixi stage, or any container, with all that is in it. Returns a function that untracks it. */
export function trackPixi(rewind: Rewind, name: string, stage: object, options?: RootOptions): () => void {
  if (!isLiveContainer(stage))
    throw wrongArgument('trackPixi', 'a Container that has not been destroyed, such as app.stage');
  if (!isRecording(rewind)) return (): void => {};
  const found = findVersion(stage);
  let { version } = found;
  checkVersion(rewind, PIXI_VERSIONS, found);

  const rules = isPixi8(stage) ? rulesForPixi8(stage) : rulesForPixi7(stage);
  const own: TrackOptions = {
    ignore: rules.isCache,
    opaque(value) {
      forgetIfUnrecorded(rewind, value);
      noteSettings(value as Fields);
      return rules.isResource(value);
    },
    claims: rules.isPixis,
    harmless: rules.isHarmless,
    afterRestore(objects) {
      // The stage may not have been drawn by the time of the call.
      if (!version && !found.untested)
        checkVersion(rewind, PIXI_VERSIONS, { version: (version = versionOfRenderer(stage)) });
      rules.refresh(objects);
      for (const value of objects) warnOnce(rewind, describeUnrestored(value as Fields));
    },
  };
  rewind.track(name, stage, mergeOptions('trackPixi', own, options));
  // A replay makes the writes from between two updates without their setters, so getBounds() would be stale.
  const removeHook = rewind.beforeUpdate(() => {
    if (rewind.replaying) rules.standInForRender(withDescendants(stage));
  });
  const removeProjection = projectPixi(rewind, stage, isPixi7(stage));
  return (): void => {
    rewind.untrack(name);
    removeHook();
    removeProjection();
  };
}

function isLiveContainer(value: object): value is Container {
  return has(value, 'function', 'addChild', 'getBounds') && !Reflect.get(value, 'destroyed');
}
