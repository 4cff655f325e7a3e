import { parsePath } from '../../base/path.js';
import { unpackShape } from '../../base/shapes.js';
import type { FrameView } from '../../recording/frame-view.js';
import { childrenOf, missingPath, startAt } from '../../recording/query/value-ref.js';
import { valueAt } from '../../recording/recording.js';
import { Node } from '../../store/node-reader.js';
import { layerOf } from './shapes.js';
import type { Bodies, GameWorld, Layer, WorldOptions } from './types.js';

type Moving = Extract<Layer, (get: never) => unknown>;

/** The world that a server's options describe. */
export function describedWorld({ axes, layers = {} }: WorldOptions = {}): GameWorld {
  const entries = Object.entries(layers);
  const moving = new Map(entries.filter((entry): entry is [string, Moving] => typeof entry[1] === 'function'));
  return {
    axes,
    scenery: () =>
      entries.flatMap(([name, layer]) => (typeof layer === 'function' ? [] : [layerOf(name, () => layer)])),
    moving: [...moving.keys()],
    layerIn(view, name): Bodies {
      const get = <Value>(text: string): Value => {
        const path = parsePath(text);
        const value = valueAt(view, path);
        if (value === undefined && view.resolve(path).length === 0) throw missingPath(view.reader, path, view.frame);
        return value as Value;
      };
      return layerOf(name, () => moving.get(name)!(get));
    },
  };
}

/** What the game drew into this frame with `rewind.draw`. */
export function debugLayers(view: FrameView): Bodies[] {
  const shapes = view.note('shapes');
  return (shapes instanceof Node ? childrenOf(view.reader, startAt(shapes)) : []).map(({ entry, value }) => ({
    ...layerOf(String(entry!.key), () => (view.copy(value) as unknown[][]).map(unpackShape)),
    isDebug: true,
  }));
}
