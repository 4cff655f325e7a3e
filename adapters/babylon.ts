import { type Rewind, TickbackError, type TrackOptions } from 'tickback';
import { Frames } from './babylon/frames.js';
import { isHarmless } from './babylon/harmless.js';
import { keepBuffers, keepRevivedObservers } from './babylon/keep-alive.js';
import { describeOverlays } from './babylon/overlays.js';
import { projectBabylon } from './babylon/projection.js';
import { refresh } from './babylon/refresh.js';
import { isBabylons, isCache, isResource } from './babylon/rules.js';
import { describeChangedSettings } from './babylon/settings.js';
import type { Scene } from './babylon/types.js';
import { describeUnrestored, watchUploads } from './babylon/unrecorded.js';
import { findVersion } from './babylon/version.js';
import type { Fields } from './shared/caches.js';
import { has, wrongArgument } from './shared/checks.js';
import { addCompanions } from './shared/companion.js';
import { mergeOptions, type RootOptions } from './shared/options.js';
import { BABYLON_VERSIONS } from './shared/ranges.js';
import { checkVersion, isRecording, warnOnce } from './shared/versions.js';

const tracked = new WeakSet<Rewind | Scene>();

/**
 * Rewinds a Babylon.js scene. From now on each `scene.render()` is a frame, so this takes the place of `rewind.loop`.
 * Returns a function that untracks the scene.
 */
export function trackBabylon(rewind: Rewind, name: string, scene: object, options?: RootOptions): () => void {
  if (!isScene(scene)) throw wrongArgument('trackBabylon', 'a Scene');
  const engine = scene.getEngine();
  checkVersion(rewind, BABYLON_VERSIONS, findVersion(scene));
  if (!isRecording(rewind)) return (): void => undefined;
  if (engine.isWebGPU)
    throw new TickbackError('UNSUPPORTED_ENGINE', 'trackBabylon cannot rewind a WebGPUEngine. Debug with an Engine.');
  if (tracked.has(rewind) || tracked.has(scene)) {
    const message =
      'A rewind drives one Babylon.js scene at a time. Call the function that trackBabylon returned first.';
    throw new TickbackError('ALREADY_TRACKED', message);
  }

  const frames = new Frames(rewind, name, scene);
  // These are gathered in each frame: by the time of a seek, an overlay may be gone, or a setting changed back.
  const warnings = new Set<string>();
  const noteWarnings = (): void => {
    for (const message of [...describeOverlays(scene), ...describeChangedSettings(scene)]) warnings.add(message);
  };
  const own: TrackOptions = {
    ignore: isCache,
    opaque: (value) => isResource(value, scene),
    claims: isBabylons,
    harmless: (value) => isHarmless(value, scene),
    afterRestore(objects) {
      for (const value of objects as Iterable<Fields>) refresh(value);
      frames.afterRestore();
      noteWarnings();
      for (const message of [...describeUnrestored(scene), ...warnings]) warnOnce(rewind, message);
    },
  };
  rewind.track(name, scene, mergeOptions('trackBabylon', own, options));
  const untrack = addCompanions(rewind, name, { Engine: (root) => rewind.track(root, frames.state) });
  keepRevivedObservers(scene);
  const overrides = [keepBuffers(engine), watchUploads(engine), frames.takeOver(), projectBabylon(rewind, scene)];
  tracked.add(rewind).add(scene);

  // It also ends when the rewind is disposed of.
  const tracking = rewind.frame$.subscribe(noteWarnings);
  tracking.add(() => {
    for (const undo of overrides) undo();
    for (const key of [rewind, scene]) tracked.delete(key);
  });
  return (): void => {
    if (!tracking.closed) untrack();
    tracking.unsubscribe();
  };
}

function isScene(value: object): value is Scene {
  return has(value, 'function', 'getEngine', 'render') && has(value, 'object', 'meshes', 'onBeforeRenderObservable');
}
