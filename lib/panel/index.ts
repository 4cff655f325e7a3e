import { A_FUNCTION, checkOptions, type Rule } from '../base/check.js';
import { inspectRewind } from '../inspector/live/inspect-rewind.js';
import { CanvasInspector } from '../inspector/world/on-canvas.js';
import type { Rewind } from '../rewind/api.js';
import { internalsOf } from '../rewind/internals.js';
import { offerPreviousRun } from './files.js';
import type { PanelOptions } from './model.js';
import { mountInspector } from './mount.js';

export type { PanelOptions } from './model.js';
export { traceText as mapStack } from './source.js';

/** The panel shares the game's thread, and each redraw takes a few milliseconds of it, mostly for layout and paint. */
const LIVE_STATUS_MS = 250;
/** A game that stores its state this seldom has no time to spare, and is redrawn half as often. */
const WIDE_SPACING = 15;
const AN_ELEMENT: Rule = [(value) => typeof (value as Partial<Element> | null)?.append === 'function', 'an element'];

/** Adds the debugger to the page. Returns a function that removes it. A rewind that is not enabled gets none. */
export function mountPanel(rewind: Rewind, options: PanelOptions = {}): () => void {
  checkOptions('mountPanel', options, { container: AN_ELEMENT, preview: A_FUNCTION, advise: A_FUNCTION });
  const internals = internalsOf(rewind, 'mountPanel');
  const liveStatusMs = (): number => LIVE_STATUS_MS * (internals!.stateEvery() < WIDE_SPACING ? 1 : 2);
  const inspector = inspectRewind(rewind, { liveStatusMs }, 'mountPanel');
  if (!inspector) return () => undefined;
  const { panel, remove } = mountInspector(inspector, { ...options, canvas: new CanvasInspector(rewind) });
  void offerPreviousRun(panel);
  return () => {
    remove();
    inspector.dispose();
  };
}
