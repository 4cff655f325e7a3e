import { useFrame, useStore } from '@react-three/fiber';
import { useEffect, useRef } from 'react';
import { type Rewind, TickbackError } from 'tickback';
import { CanvasLoop, FIRST } from './react-three-fiber/canvas-loop.js';
import type { Store } from './react-three-fiber/types.js';
import { has } from './shared/checks.js';
import type { RootOptions } from './shared/options.js';
import { isRecording } from './shared/versions.js';

/**
 * Put it anywhere inside a `<Canvas>`. It rewinds the scene and the camera, and runs every `useFrame` callback under the
 * rewind, so it takes the place of `rewind.loop`. `options` are read as it mounts.
 */
export function TrackCanvas({ rewind, name, options }: { rewind: Rewind; name: string; options?: RootOptions }): null {
  if (!has(rewind, 'function', 'loop'))
    throw new TickbackError(
      'BAD_ARGUMENT',
      '<TrackCanvas> needs the prop "rewind". Pass the result of createRewind().',
    );
  const store = useStore() as unknown as Store;
  const loop = useRef<CanvasLoop | undefined>(undefined);
  useEffect(() => {
    if (!isRecording(rewind)) return undefined;
    loop.current = new CanvasLoop(rewind, name, store, options);
    return (): void => {
      loop.current?.stop();
      loop.current = undefined;
    };
  }, [rewind, name, store]);
  useFrame((_, delta, xrFrame) => loop.current?.runFrame(delta, xrFrame), FIRST);
  return null;
}
