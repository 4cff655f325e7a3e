import { host } from '../base/host.js';
import type { Notice, Panel } from './model.js';

/** Work that is over sooner than this would only make the panel flicker. */
const QUIET_MS = 200;

/** Runs work that outlives the view which began it. A notice shows its progress and cancels it. */
export async function withProgress<T>(
  panel: Panel,
  text: string,
  work: (signal: AbortSignal, onProgress: (share: number) => void) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  const notice: Notice = { tone: 'busy', text, actions: [{ label: 'Cancel', run: cancel }] };
  const unmounting = panel.changes.subscribe({ complete: cancel });
  const timer = host.setTimeout(() => {
    panel.working.add(notice);
    panel.changed();
  }, QUIET_MS);
  function onProgress(share: number): void {
    if (share - (notice.progress ?? 0) < 0.02) return;
    notice.progress = share;
    if (panel.working.has(notice)) panel.changed();
  }
  try {
    return await work(controller.signal, onProgress);
  } finally {
    host.clearTimeout(timer);
    unmounting.unsubscribe();
    if (panel.working.delete(notice)) panel.changed();
  }
}
