import type { Path } from '../../base/path.js';
import { differences, type Pair } from '../diff.js';
import type { FrameView } from '../frame-view.js';
import { pathOf, type Place, topOf } from '../place.js';
import { pairsAt } from '../recording.js';
import { type Line, valueText } from './outline.js';

/** What differs under the paths, or under every root if there are none. */
export function changesUnder(before: FrameView, after: FrameView, paths: readonly Path[]): Pair[] {
  const starts = paths.flatMap((path) => pairsAt(before, after, path));
  return differences(before, after, paths.length > 0 ? starts : [[topOf(before.reader), topOf(after.reader)]]);
}

export function changeLine(before: FrameView, after: FrameView, [old, now]: Pair): Line {
  const text = (view: FrameView, place: Place): string => valueText(view.reader, place);
  if (!now) return [pathOf(before.reader, old!), `removed ${text(before, old!)}`];
  return [pathOf(after.reader, now), old ? `${text(before, old)} → ${text(after, now)}` : `added ${text(after, now)}`];
}
