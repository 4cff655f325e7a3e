import { Observable } from 'rxjs';
import { parsePath } from '../base/path.js';
import type { FrameView } from '../recording/frame-view.js';
import { fingerprint, sameFingerprint } from '../recording/query/fingerprint.js';
import { valueAt } from '../recording/recording.js';
import type { Timeline } from './timeline.js';

/** Emits a detached copy each time the value at a path differs from what the frame shown before had. */
export function observe(timeline: Timeline, text: string): Observable<unknown> {
  const path = parsePath(text);
  const printOf = (view: FrameView | undefined): unknown[] =>
    view
      ? fingerprint(
          view,
          view.resolve(path).map(({ value }) => value),
        )
      : [];
  return new Observable((subscriber) => {
    let last = printOf(timeline.view);
    return timeline.events.subscribe({
      next(): void {
        const { view } = timeline;
        const print = printOf(view);
        if (!view || sameFingerprint(print, last)) return;
        last = print;
        subscriber.next(valueAt(view, path));
      },
      complete: (): void => subscriber.complete(),
    });
  });
}
