import type { Path } from '../../base/path.js';
import type { FrameView } from '../frame-view.js';
import { differences, type Pair, pairsAt } from '../query/diff.js';
import { pathOf, topOf, type ValueRef } from '../query/value-ref.js';
import { type Line, valueText } from './outline.js';

/** What differs under the paths, or under every root if there are none. */
export function changesUnder(before: FrameView, after: FrameView, paths: readonly Path[]): Pair[] {
  const starts = paths.flatMap((path) => pairsAt(before, after, path));
  return differences(before, after, paths.length > 0 ? starts : [[topOf(before.reader), topOf(after.reader)]]);
}

export function changeLine(before: FrameView, after: FrameView, [old, now]: Pair): Line {
  const text = (view: FrameView, ref: ValueRef): string => valueText(view.reader, ref);
  if (!now) return [pathOf(before.reader, old!), `removed ${text(before, old!)}`];
  return [pathOf(after.reader, now), old ? `${text(before, old)} → ${text(after, now)}` : `added ${text(after, now)}`];
}
