import { describeBytes, warn } from '../base/errors.js';
import { appendSegment } from '../base/path.js';
import type { HiddenHolder } from '../capture/scan/removal-log.js';
import { MovingView, type Source } from '../recording/frame-view.js';
import { pathOfNode } from './node-path.js';
import type { Settings } from './settings.js';

/** The part of `maxBytes` by which memory may pass it without a word. */
const TOLERANCE = 1 / 3;
/** The rewinds that have warned, by their settings. */
const warned = new WeakSet<Settings>();

/** Says once that despawned objects hold memory which `maxBytes` does not bound. `holder` left in the source's last frame. */
export function checkUncounted(source: Source, settings: Settings, bytes: number, holder: HiddenHolder): void {
  if (bytes <= settings.maxBytes * TOLERANCE || warned.has(settings)) return;
  const frame = source.ring.last - 1;
  const reader = source.ring.chunkAt(frame) && new MovingView(source).at(frame).reader;
  const node = reader?.find(holder.id);
  // An object that came and went within one frame has no path. Another will have one, if this goes on.
  if (!reader || !node) return;
  warned.add(settings);
  const owner = pathOfNode(reader, node);
  const path = holder.key === undefined ? owner : appendSegment(owner, { type: 'name', name: String(holder.key) });
  warn(
    `The history may be keeping ${describeBytes(bytes)} alive beyond maxBytes. It holds despawned objects, and they hold data that is not recorded, such as ${path} in frame ${frame}. Clear that reference when the object despawns, or lower maxFrames.`,
  );
}
